"""Topics that are declared in a TOML file."""
