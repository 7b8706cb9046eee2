"""From a stream of strokes to the symbols on a page."""
