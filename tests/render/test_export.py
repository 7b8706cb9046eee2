"""What holds for every format, as read back from the documents."""

import base64
import json
import re
import shutil
import subprocess
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from svgelements import Move, Path

from render.sketches import HOSTILE, Sketch, flowchart, gallery
from sketchd.errors import SketchdError
from sketchd.protocol import SURE_TEXT, PageStroke
from sketchd.render import export
from view.needs import need

FORMATS = "drawio", "excalidraw", "mermaid", "svg", "dot"


def svg_elements(page, **options):
    return {each.get("id"): each for each in ElementTree.fromstring(page.export("svg", **options).document)}


def cells(page, **options):
    return {
        each.get("id"): each
        for each in ElementTree.fromstring(page.export("drawio", **options).document).iter("mxCell")
    }


def elements(page):
    return {each["id"]: each for each in json.loads(page.export("excalidraw").document)["elements"]}


def stencil_strokes(cell):
    packed = re.search(r"stencil\((.*?)\)", cell.get("style", ""))
    return zlib.decompress(base64.b64decode(packed[1]), -15).count(b"<move") if packed else 0


def graphviz(page):
    need(shutil.which("dot"), "Graphviz")
    result = subprocess.run(
        ["dot", "-Tjson"], input=page.export("dot").document, capture_output=True, text=True, check=True
    )
    assert not result.stderr
    return json.loads(result.stdout)


def drawn_lines(item):
    return [step["text"] for step in item.get("_ldraw_", ()) if step["op"] == "T"]


def end_gaps(page, **options):
    paths, gaps = svg_elements(page, **options), []
    for element in paths.values():
        for role, at in ("data-source", 0), ("data-target", -1):
            if element.get(role):
                parts = [
                    part for part in Path(paths[element.get(role)].get("d")) if not isinstance(part, Move)
                ]
                outline = np.concatenate([part.npoint(np.linspace(0, 1, 300)) for part in parts])
                tip = tuple(Path(element.get("d")).subpath(0)[at].end)
                gaps.append(np.hypot(*(outline - tip).T).min() / np.hypot(*np.ptp(outline, axis=0)))
    return gaps


@pytest.mark.parametrize(("page", "ends"), [(flowchart(), 8), (gallery(), 44)], ids=["flowchart", "gallery"])
def test_connectors_end_on_the_outline_unless_tidying_is_off(page, ends):
    assert len(gaps := end_gaps(page)) == ends
    assert max(gaps) < 0.005
    assert np.median(end_gaps(page, tidy=False)) > 0.03


@pytest.mark.parametrize(("scale", "origin"), [(1e-4, 0j), (1e4, 1e9 - 1e9j)])
def test_the_editors_get_the_same_diagram_in_any_units(scale, origin):
    usual, other = elements(flowchart()), elements(flowchart(scale=scale, origin=origin))
    assert 80 < usual["symbol-0"]["width"] < 160
    assert other.keys() == usual.keys()
    for name, element in usual.items():
        box = {key: element[key] for key in ("x", "y", "width", "height")}
        assert {key: other[name][key] for key in box} == pytest.approx(box, abs=0.5)


def test_each_stroke_is_replaced_or_kept():
    """Three blocks of handwriting have no sure words, and two strokes are in no symbol."""
    page = flowchart()
    assert sum(map(stencil_strokes, cells(page).values())) == 5
    assert sum(each["type"] == "freedraw" for each in elements(page).values()) == 5
    assert svg_elements(page).keys() == {"unrecognised", *(f"symbol-{each.id}" for each in page.symbols)}
    assert [page.export(format).left_out for format in ("drawio", "excalidraw", "svg")] == [[], [], []]


@pytest.mark.parametrize("format", ["mermaid", "dot"])
def test_a_graph_names_the_ink_that_it_leaves_out(format):
    texts, strokes = flowchart().export(format).left_out
    assert ("3 text blocks" in texts, "2 strokes" in strokes) == (True, True)


def test_mermaid_names_the_outlines_and_lines_that_it_leaves_out():
    page = Sketch()
    page.shape("star", 0, 100 + 100j), page.line(None, None, 200j, 300 + 200j)
    document, (outlines, lines) = page.export("mermaid")
    assert document.split() == ["flowchart", "TB", 's0["star"]']
    assert ("1 shape " in outlines, "1 connector " in lines) == (True, True)


@pytest.mark.parametrize(
    ("confidence", "value"), [(None, "word"), (SURE_TEXT, "word"), (SURE_TEXT - 0.01, "")]
)
def test_only_typed_or_sure_words_take_the_place_of_ink(confidence, value):
    page = Sketch()
    page.shape("rectangle", 0), page.text(0, 0, "word", confidence)
    found = cells(page)
    assert found["symbol-0"].get("value") == value
    assert [each.get("parent") for each in found.values() if stencil_strokes(each)] == (
        [] if value else ["symbol-0"]
    )
    assert all(("word" in page.export(format).document) == bool(value) for format in FORMATS)


def test_a_label_with_no_geometry_keeps_its_ink_and_is_a_node():
    page = Sketch()
    page.shape("decision", 0), page.shape("lamp", 200j), page.arrow(0, 1, 35j, 165j)
    found = cells(page)
    assert [stencil_strokes(found[found["symbol-2"].get(role)]) for role in ("source", "target")] == [1, 1]
    assert [(node["shape"], drawn_lines(node)) for node in graphviz(page)["objects"]] == [
        ("diamond", []),
        ("box", ["lamp"]),
    ]


def test_committed_symbols_outlive_their_ink():
    page = Sketch()
    page.shape("ellipse", 0), page.shape("lamp", 200j), page.arrow(0, 1, 35j, 165j), page.text(0, 0)
    page.strokes = []
    assert (cells(page)["symbol-1"].get("value"), cells(page)["symbol-2"].get("target")) == (
        "lamp",
        "symbol-1",
    )
    assert max(end_gaps(page)) < 0.005
    assert page.export("excalidraw").left_out == ["Left out 1 symbol with no ink, outline or words."]


@pytest.mark.parametrize("words", HOSTILE)
def test_text_and_labels_stay_text_in_svg_and_dot(words):
    page, lines = Sketch(), list(filter(None, words.split("\n")))
    page.shape("rectangle", 0, 900 + 100j), page.shape(words, 400j), page.arrow(0, 1, 55j, 365j)
    page.text(0, 0, words), page.text(30 + 200j, 2, words)
    found, graph = svg_elements(page), graphviz(page)
    assert list(found["symbol-3"].itertext()) == lines
    assert (
        list(found["symbol-1"].itertext()) == drawn_lines(graph["objects"][1]) == [words.replace("\n", "\\n")]
    )
    assert drawn_lines(graph["objects"][0]) == drawn_lines(graph["edges"][0]) == lines


def test_control_characters_are_spelt_out_and_joiners_are_kept():
    page = Sketch()
    page.shape("rectangle", 0), page.text(0, 0, "a\0\x1b\ud800\r\nb\u200cc")
    assert cells(page)["symbol-0"].get("value") == "a\\x00\\x1b\\ud800\nb\u200cc"
    assert all("\x1b" not in page.export(format).document for format in FORMATS)


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_page_and_a_lone_dot_are_documents(format):
    assert export(format, [], []).left_out == []
    document, left_out = export(format, [], [PageStroke(0, [[5, 5, 0]])])
    assert left_out or document != export(format, [], []).document


def test_an_unknown_format_is_refused():
    with pytest.raises(SketchdError, match="drawio, excalidraw, mermaid, svg, dot, not 'pdf'"):
        export("pdf", [], [])


LINKS = st.lists(st.none() | st.integers(0, 16), min_size=3, max_size=3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(LINKS, min_size=14, max_size=14), st.sets(st.integers(0, 19)))
def test_any_links_and_any_missing_ink_give_a_document_with_no_dangling_name(links, gone):
    """A snapshot that was loaded may say anything."""
    page = flowchart()
    page.symbols = [
        replace(each, source=a, target=b, parent=c)
        for each, (a, b, c) in zip(page.symbols, links, strict=True)
    ]
    page.strokes = [stroke for stroke in page.strokes if stroke.id not in gone]
    for format in FORMATS:
        assert not re.search(r"\b(nan|inf)\b", page.export(format).document)
    found = cells(page)
    assert {
        cell.get(key, "0") for cell in found.values() for key in ("parent", "source", "target")
    } <= found.keys()
