"""Problem files, each beside its Markdown solution."""
