"""Formulas, exact values, the planner and recorded steps, independent of any topic."""
