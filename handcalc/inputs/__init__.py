"""What the user brought: tables, numbers, lines and problem files."""
