"""The paper builder: a form that edits a paper file, one question at a time."""
