"""Relations in noun compounds (Rosario and Hearst 2001)."""
