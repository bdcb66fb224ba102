"""Jinja templates, styles and the wording of every sheet."""
