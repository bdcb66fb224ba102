"""Topics that a user writes: formula sheets, whose text is untrusted."""
