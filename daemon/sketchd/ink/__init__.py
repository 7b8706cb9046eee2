"""Strokes, drawings and the files that hold them."""
