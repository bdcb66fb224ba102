"""Random generation of practice problems."""
