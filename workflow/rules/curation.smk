"""GO suggestions and gene rankings."""
