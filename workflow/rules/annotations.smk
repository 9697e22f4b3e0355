"""All spans in one table."""
