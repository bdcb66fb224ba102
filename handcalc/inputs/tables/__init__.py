"""Readers that turn text files, workbooks and in-memory data into tables."""
