"""Parsers of submitted work and of a class's answers."""
