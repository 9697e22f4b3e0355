"""What several packages share: errors, arrays, counts, saved models and the bootstrap."""
