"""Whether handwriting stays handwriting, on real notes and on pages of nothing but writing.

    python benchmarks/notes.py notes|writing [MODEL]

A stroke is handwriting if it is in no true shape and not in the page's `ignore`. A shape that holds any is
false. Another is right if its label and its strokes are, ignored strokes aside. It prints one JSON object.
"""

import gzip
import json
import sys
from collections import Counter

import sketchd
from common import data_file

SURE = 0.9
# A bowed line may fairly be given any of these labels, and a box with round corners either.
ALIKE = dict.fromkeys(("arc", "curve", "polyline"), "line") | {"stadium": "rectangle"}


def tally(page, symbols):
    ignored = set(page.get("ignore", ()))

    def shape(label, strokes):
        return ALIKE.get(label, label), frozenset(strokes) - ignored

    true = {shape(each["label"], each["strokes"]) for each in page["symbols"] if each["label"] != "text"}
    found = {shape(each.label, each.strokes): each.confidence for each in symbols if each.label != "text"}
    true, found = {each for each in true if each[1]}, {each: found[each] for each in found if each[1]}
    writing = set(range(len(page["drawing"]))).difference(ignored, *(strokes for _, strokes in true))
    sure = {each for each in found if found[each] >= SURE}
    return Counter(
        writing=len(writing),
        as_text=sum(len(writing.intersection(each.strokes)) for each in symbols if each.label == "text"),
        false=sum(not writing.isdisjoint(strokes) for _, strokes in found),
        true=len(true),
        found=len(found),
        right=len(true & found.keys()),
        sure=len(sure),
        sure_and_right=len(sure & true),
    )


def figures(name, model=None):
    path, model, kinds = data_file(f"{name}/dev"), sketchd.load_model(model), {}
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for page, drawing in zip(map(json.loads, lines), sketchd.read(path), strict=True):
            kinds.setdefault(page["kind"], Counter()).update(tally(page, sketchd.recognize(drawing, model)))
    total = sum(kinds.values(), Counter())
    for kind, counts in {"all": total, **kinds}.items():
        yield f"false_per_100_{kind}", 100 * counts["false"] / counts["writing"]
    yield "writing_as_text", total["as_text"] / total["writing"]
    if total["right"]:
        yield "recall", total["right"] / total["true"]
        yield "precision", total["right"] / total["found"]
        yield "right_when_sure", total["sure_and_right"] / max(total["sure"], 1)
        yield "sure_when_right", total["sure_and_right"] / total["right"]


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    print(json.dumps({name: round(value, 3) for name, value in figures(*sys.argv[1:])}))
