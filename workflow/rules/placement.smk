"""The places of new terms in the MeSH tree."""
