"""The forms of student work that only regression has."""
