"""Gene mentions and gene classes (Nenadic et al. 2003)."""
