"""Xournal's and Xournal++'s files, which are XML with lengths in points."""

from sketchd.ink.notes.xournal.reading import read

__all__ = ["read"]
