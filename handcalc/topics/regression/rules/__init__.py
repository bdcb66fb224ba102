"""The formula sheet, one topic a file."""
