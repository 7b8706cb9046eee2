"""From strokes to symbols: propose groups, score them, choose among them, and announce the difference."""
