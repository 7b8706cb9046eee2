"""How many flowcharts are read as the right graph: every node, label and directed edge, and no more.

    sketchd recognize --json $SKETCHD_DATA/flowcharts/dev.ndjson.gz | python benchmarks/graphs.py dev

A found shape stands for a true node if most of the ink of each is in the other. Only an arrow is an edge, so
a connector that was drawn without a head counts as missing. An arrow for which the set names no source or no
target is left out. It prints one JSON object.
"""

import gzip
import json
import sys
from collections import Counter

import numpy as np

from common import data_file
from sketchd.protocol import CONNECTORS

SHAPES = {"process": "rectangle", "decision": "diamond", "data": "parallelogram"}
SHAPES |= dict.fromkeys(("connection", "terminator", "stadium"), "ellipse")


def graph(symbols, name):
    """Its nodes and edges. `name` gives the true node that a shape stands for, or None."""
    shapes = [each for each in symbols if each["label"] not in {"text", *CONNECTORS}]
    names = {each["id"]: name(each) for each in shapes}
    nodes = Counter((names[each["id"]], SHAPES.get(each["label"], each["label"])) for each in shapes)
    arrows = (each for each in symbols if each["label"] == "arrow")
    return nodes, Counter((names.get(each.get("source")), names.get(each.get("target"))) for each in arrows)


def verdicts(page, symbols):
    # A dot has no length, but is still ink.
    lengths = np.array([np.hypot(np.diff(xs), np.diff(ys)).sum() + 1e-6 for xs, ys, *_ in page["drawing"]])

    def true_node(shape):
        for true in page["symbols"]:
            shared = lengths[list(set(true["strokes"]) & set(shape["strokes"]))].sum()
            if 2 * shared > max(lengths[true["strokes"]].sum(), lengths[shape["strokes"]].sum()):
                return true["id"]
        return None

    arrows = [each for each in page["symbols"] if each["label"] == "arrow"]
    unlinked = {
        i for each in arrows if None in (each.get("source"), each.get("target")) for i in each["strokes"]
    }
    (true_nodes, true_edges), (nodes, edges) = (
        graph(
            [each for each in side if each["label"] != "arrow" or unlinked.isdisjoint(each["strokes"])],
            true_node,
        )
        for side in (page["symbols"], symbols)
    )
    return nodes == true_nodes, edges == true_edges, nodes == true_nodes and edges == true_edges


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with gzip.open(data_file(f"flowcharts/{sys.argv[1]}"), "rt", encoding="utf-8") as lines:
        pairs = zip(map(json.loads, lines), map(json.loads, sys.stdin), strict=True)
        shares = np.mean([verdicts(page, result["symbols"]) for page, result in pairs], axis=0)
    print(json.dumps(dict(zip(("nodes", "edges", "graphs"), shares.round(3).tolist(), strict=True))))
