"""Solutions, reports and sheets, built as blocks."""
