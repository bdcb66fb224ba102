"""The textbook: rules, methods, notation and findings."""
