"""Links the names in a text to MeSH and to other ontologies."""
