"""A whole community as one JSON document, which imports elsewhere to identical boards."""
