"""Names, the ids that they stand for, and the graph over those ids."""
