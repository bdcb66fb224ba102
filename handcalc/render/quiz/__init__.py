"""Quiz files for Moodle and Canvas."""
