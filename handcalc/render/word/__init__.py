"""Word output: WordprocessingML with native equations, in a python-docx package."""
