"""Downloads and PubMed searches."""
