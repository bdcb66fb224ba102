"""Random generation of regression problems."""
