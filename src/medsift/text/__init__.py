"""Tokens, sentences, parts of speech, lemmas and stems."""
