"""What regression adds to solutions, worksheets and keys."""
