"""Varies the numbers of a given problem: proposes others, and accepts those that keep its invariants."""
