"""One package for each statistical topic."""
