"""The model that outdoes the paper's, and its suggestions for curators."""
