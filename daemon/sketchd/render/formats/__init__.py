"""A writer for each format. Each takes a `Diagram`, and knows nothing of how it was made."""
