"""Term candidates, their variants and their ranking."""
