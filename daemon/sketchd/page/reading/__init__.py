"""Which strokes make which symbols.

`proposals` picks groups of units, `scorer` has the model and the taught examples judge them, `acceptance`
keeps the worthwhile ones as candidates in a `lattice`, and `segmentation` chooses among those. `reading`
repeats that around each edit, and `reader` reports the difference.
"""
