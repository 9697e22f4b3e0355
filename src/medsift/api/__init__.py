"""For notebooks: abstracts in, a DataFrame out. The workflow runs the same code."""
