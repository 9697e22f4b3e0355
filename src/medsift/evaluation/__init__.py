"""Statistics that both experiments use."""
