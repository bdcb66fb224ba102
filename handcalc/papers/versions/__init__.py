"""Generates versions of a paper, which have the same questions and other numbers."""
