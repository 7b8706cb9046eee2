"""Small drawings and readings, written out by hand."""

from sketchd.ink.drawing import Drawing, Stroke, TrueSymbol
from sketchd.protocol import Symbol
from sketchd_training.evaluation.comparison import compare
from sketchd_training.evaluation.results import Evaluation


class LinkedSymbol(Symbol, frozen=True):
    source: int | None = None
    target: int | None = None


def ink(strokes):
    return [Stroke.from_channels([[0, 5, 10], [index, index + 3, index]]) for index in range(strokes)]


def true(label, *strokes, **keys):
    return TrueSymbol(label, strokes, **keys)


def found(label, *strokes, id=0, confidence=0.9, **keys):
    return LinkedSymbol(id, label, confidence, strokes, (0, 0, 1, 1), (), **keys)


def isolated(word, reading, confidence=0.9, rename=None, **keys):
    symbols = [found(reading, 0, confidence=confidence)] if reading else []
    return compare(Drawing(ink(1), word, **keys), symbols, rename)


def page(truth, reading, rename=None, **keys):
    strokes = 1 + max((stroke for symbol in (*truth, *reading) for stroke in symbol.strokes), default=-1)
    return compare(Drawing(ink(strokes), symbols=truth, **keys), reading, rename)


def figures(*comparisons):
    return Evaluation(comparisons).figures
