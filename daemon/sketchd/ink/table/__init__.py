"""CSV, with one point a row, or one drawing a row as Quick, Draw! has it."""

from sketchd.ink.table.rows import read

__all__ = ["read"]
