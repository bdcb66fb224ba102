"""The χ² tests of goodness of fit and of independence. Their TOML files hold the rest."""
