"""Counts of the features of each abstract, and the gene vectors made from them."""
