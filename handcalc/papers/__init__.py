"""Papers: a teacher's own questions, parts and marks."""
