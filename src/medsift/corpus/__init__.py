"""From input files to the documents that survive updates and deletions."""
