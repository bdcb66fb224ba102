"""Parses students' answers to a paper, awards its marks, and reports them."""
