"""The protocols of the gene experiment, and the paper's classifier."""
