"""The mark scheme of a paper: what earns each mark, and the answers to accept."""
