"""The web page: a thin layer on the public API."""
