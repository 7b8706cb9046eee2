"""Stage 2: vary the examples, lay them out on pages and measure those."""
