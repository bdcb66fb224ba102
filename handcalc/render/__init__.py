"""Renders documents in each output format."""
