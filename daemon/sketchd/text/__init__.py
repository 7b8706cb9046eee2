"""Reading handwriting, with the `[text]` extra. The daemon never imports this: see docs/words.md."""
