"""LaTeX: one file for pdflatex, with the packages of a basic TeX Live."""
