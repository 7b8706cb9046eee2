"""Synthetic ink: variations on real examples, doodles, everyday shapes, and pages of them."""
