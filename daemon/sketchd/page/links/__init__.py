"""From symbols to a diagram: what each connector joins, and what each block of text belongs to."""
