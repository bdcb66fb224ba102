"""What every layer above the engine shares: topics, models, results, blocks and message catalogs."""
