"""From symbols to a diagram: each gets its geometry, and connectors and text find what they belong to."""
