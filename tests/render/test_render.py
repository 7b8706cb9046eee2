"""Exports are read back by an XML parser, an SVG library and Graphviz."""

import io
import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from svgelements import SVG, Path

from sketchd.page.geometry.fitting import fit_geometry
from sketchd.protocol import Geometry, PageStroke, Symbol
from sketchd.render import to_dot, to_svg
from sketching import box, oval, polyline, recognized, refusal, succeed, write_ink

AWKWARD = '<b a="1">&amp; \\N é\\'
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def symbol(symbol_id, label, strokes=(), **keys):
    return Symbol(symbol_id, label, 1, strokes, (0, 0, 1, 1), (), **keys)


def paths(svg):
    return {element.get("id"): element for element in ElementTree.fromstring(svg)}


def points(element):
    return [tuple(part.end) for part in Path(element.get("d"))]


def laid_out(dot):
    result = subprocess.run(["dot", "-Tjson"], input=dot, capture_output=True, text=True, check=True)
    assert not result.stderr
    return json.loads(result.stdout)


def test_shapes_are_clean_and_all_else_is_ink():
    strokes = [PageStroke(i, [[i, 0, 5], [i, 1, 6]]) for i in range(3)] + [PageStroke(3, [[7, 7]])]
    line = symbol(0, "line", (0,), geometry=Geometry("line", "M 0 0 L 9 9"))
    found = paths(to_svg([line, symbol(1, "text", (1,), parent=0), symbol(2, "erased", (9,))], strokes))
    assert {name: points(element) for name, element in found.items()} == {
        "symbol-0": [(0, 0), (9, 9)],
        "symbol-1": [(1, 0), (1, 1)],
        "unrecognised": [(2, 0), (2, 1), (7, 7), (7, 7)],
    }
    assert found["symbol-1"].get("data-parent") == "symbol-0"


def test_the_rest_of_a_partly_recognised_stroke_is_ink():
    stroke = PageStroke(0, [[x, 0] for x in range(6)])
    found = paths(to_svg([symbol(0, "dash", (0,), parts=((0, 1, 3),))], [stroke]))
    assert [x for x, _ in points(found["symbol-0"])] == [1, 2, 3]
    assert [x for x, _ in points(found["unrecognised"])] == [0, 1, 3, 4, 5]


@pytest.mark.parametrize("scale", [1e-3, 1, 1e6])
def test_the_picture_holds_the_whole_outline_in_any_units(scale):
    ink = (oval(3, 1, turns=0.85).xy @ np.array([[0.8, 0.6], [-0.6, 0.8]]) + 40) * scale
    bbox = (*ink.min(axis=0).tolist(), *ink.max(axis=0).tolist())
    ellipse = Symbol(0, "ellipse", 1, (0,), bbox, (), geometry=fit_geometry("ellipse", [ink]))
    picture = SVG.parse(io.StringIO(to_svg([ellipse], [])))
    left, top, right, bottom = picture.bbox()
    assert [left, top, picture.width - right, picture.height - bottom] == pytest.approx([30] * 4, abs=2)


def test_a_label_stays_text_in_svg():
    found = paths(to_svg([symbol(0, AWKWARD + "\0", (0,))], [PageStroke(0, [[0, 0]])]))
    assert [child.text for child in found["symbol-0"]] == [AWKWARD + "\\x00"]


@needs_graphviz
def test_a_label_stays_text_in_dot():
    [node] = laid_out(to_dot([symbol(0, AWKWARD + "\n")]))["objects"]
    assert [step["text"] for step in node["_ldraw_"] if step["op"] == "T"] == [AWKWARD + "\\n"]


@needs_graphviz
def test_shapes_are_nodes_and_connectors_are_edges():
    symbols = [
        symbol(0, "diamond"),
        symbol(1, "process"),
        symbol(2, "arrow", source=0, target=1),
        symbol(3, "line", source=1, target=99),
        symbol(4, "text", parent=0),
        symbol(5, "text", parent=2),
        symbol(6, "text"),
    ]
    graph = laid_out(to_dot(symbols))
    nodes = graph["objects"]
    shapes = {node["name"]: node["shape"] for node in nodes}
    assert shapes == {"s0": "diamond", "s1": "box", "s3_head": "point", "s6": "plaintext"}
    edges = [(nodes[e["tail"]]["name"], nodes[e["head"]]["name"], e.get("dir")) for e in graph["edges"]]
    assert edges == [("s0", "s1", None), ("s1", "s3_head", "none")]
    assert (nodes[0]["text_ids"], graph["edges"][0]["text_ids"]) == ("4", "5")


def test_a_dashed_line_is_dashed_in_svg():
    lines = [
        symbol(i, "line", geometry=Geometry("line", "M 0 0 L 1 1", dashed=d))
        for i, d in enumerate((True, None))
    ]
    found = paths(to_svg(lines, []))
    assert float(found["symbol-0"].get("stroke-dasharray")) > 0
    assert found["symbol-1"].get("stroke-dasharray") is None


@needs_graphviz
def test_dashes_and_second_heads_are_kept_in_dot():
    symbols = [
        symbol(0, "line", geometry=Geometry("line", "", dashed=True)),
        symbol(1, "arrow", geometry=Geometry("arrow", "", heads=2)),
        symbol(2, "arrow", geometry=Geometry("arrow", "", heads=1)),
    ]
    looks = [(edge.get("style"), edge.get("dir")) for edge in laid_out(to_dot(symbols))["edges"]]
    assert looks == [("dashed", "none"), (None, "both"), (None, None)]


@needs_graphviz
def test_text_at_the_end_of_a_connector_is_a_node_even_in_a_frame():
    frame, words = symbol(0, "rectangle"), [symbol(1, "text", parent=0), symbol(2, "text")]
    graph = laid_out(to_dot([frame, *words, symbol(3, "arrow", source=1, target=2)]))
    [edge] = graph["edges"]
    assert [graph["objects"][edge[end]]["shape"] for end in ("tail", "head")] == ["plaintext"] * 2


def test_exporting_needs_no_recogniser():
    script = "import sys, sketchd.client, sketchd.render; sys.exit('onnxruntime' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_command_exports_each_drawing(tmp_path):
    ink = write_ink(
        tmp_path / "ink.ndjson", [[*box(), oval(centre=6 + 0.5j), polyline(1.7 + 0.5j, 4.8 + 0.5j)], []]
    )
    (rectangle, ellipse, line), _ = recognized(ink)
    full, empty = map(paths, succeed("recognize", "--svg", ink).splitlines())
    assert (full[f"symbol-{line['id']}"].get("d"), empty) == (line["geometry"]["path"], {})
    graphs = succeed("recognize", "--dot", ink)
    assert graphs.count("digraph") == 2
    assert f"s{rectangle['id']} -> s{ellipse['id']} " in graphs
    assert "one of" in refusal("recognize", "--svg", "--dot", ink)


@pytest.mark.parametrize("options", [[], ["--isolated"]])
def test_the_command_snaps_unless_told_not_to(tmp_path, options):
    ink = write_ink(tmp_path / "ink.ndjson", [[oval(1.05, 1)]])
    [[snapped]], [[free]] = recognized(*options, ink), recognized(*options, "--no-snap", ink)
    assert snapped["geometry"]["axes"] == pytest.approx([1.025, 1.025], abs=0.005)
    assert free["geometry"]["axes"] == pytest.approx([1.05, 1], abs=0.005)
