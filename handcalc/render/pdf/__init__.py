"""PDF output: math layout, markup, the WeasyPrint backend and its worker pool."""
