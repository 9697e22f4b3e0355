"""Joins the names, labels and ontology of a study into tables that agree with each other."""
