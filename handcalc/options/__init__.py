"""Each option, declared once for the command, the Python API, the problem file and the web form."""
