"""Marks someone's own calculation: a verdict for each value, and the cause of each wrong one."""
