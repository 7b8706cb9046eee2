"""Exports are opened in the real Excalidraw, maxGraph and Mermaid, and dragged with a real pointer."""

import json

import numpy as np
import pytest

from render.editors import BUILT, drag, open_editor, show
from render.sketches import HOSTILE, Sketch, flowchart, gallery
from sketchd.render.formats import drawio
from view.browsing import CHROMIUM, chromium
from view.needs import need

pytestmark = pytest.mark.xdist_group("editors")  # in one process, so that each editor starts once

SHIFT = np.array([90, 30])


@pytest.fixture(scope="module")
def browser():
    need(CHROMIUM, "Chromium: apt install chromium-headless-shell")
    need(BUILT.exists(), "the editors: make tests/render/consumers/node_modules")
    with chromium() as browser:
        yield browser


def editor(name):
    @pytest.fixture(scope="module", name=name)
    def fixture(browser):
        tab = open_editor(browser, name)
        yield tab
        assert tab.faults == []

    return fixture


_maxgraph, _excalidraw, _mermaid = map(editor, ("maxgraph", "excalidraw", "mermaid"))


def labelled(words):
    """The words in a box, on an arrow and by themselves."""
    page = Sketch()
    page.shape("rectangle", 0, 600 + 100j), page.shape("ellipse", 400j), page.arrow(0, 1, 55j, 365j)
    page.text(0, 0, words), page.text(30 + 200j, 2, words), page.text(500 + 300j, None, words)
    return page


def cells_of(tab, page):
    show(tab, page.export("drawio").document)
    return tab.evaluate("cells()")


@pytest.mark.parametrize("page", [flowchart(), gallery()], ids=["flowchart", "gallery"])
def test_maxgraph_draws_each_connector_where_it_was_routed(maxgraph, page):
    cells = cells_of(maxgraph, page)
    for connector in page.tidied().connectors:
        cell = cells[f"symbol-{connector.name}"]
        assert np.array(cell["points"]) @ (1, 1j) == pytest.approx(connector.route, abs=0.2)
        assert cell["ends"] == [end and f"symbol-{end.name}" for end in connector.ends]


def test_maxgraph_draws_handwriting_where_it_was_written(maxgraph):
    page = flowchart()
    cells, unread = cells_of(maxgraph, page), [text for text in page.tidied().all_texts() if not text.words]
    assert len(unread) == 3
    for text in unread:
        low, size = text.box.low, text.box.size
        assert cells[f"symbol-{text.name}"]["box"] == pytest.approx(
            [low.real, low.imag, size.real, size.imag], abs=1
        )
    # A stencil that maxGraph could not find would be a plain rectangle.
    assert maxgraph.locator("#stage rect:not([stroke=none], [visibility=hidden])").count() == 3


def test_dragging_a_box_in_maxgraph_takes_its_arrows_and_its_ink_along(maxgraph):
    before = cells_of(maxgraph, flowchart())
    x, y, _, height = before["symbol-3"]["box"]
    maxgraph.evaluate("graph.setGridEnabled(false)")
    drag(maxgraph, (x, y + height / 4), SHIFT.tolist())
    after = maxgraph.evaluate("cells()")
    for name in "symbol-3", "symbol-11", "symbol-3-ink":
        assert after[name]["box"][:2] == pytest.approx(before[name]["box"][:2] + SHIFT, abs=1)
    for name, moved, still in ("symbol-6", -1, 0), ("symbol-7", 0, -1):
        assert after[name]["points"][moved] == pytest.approx(before[name]["points"][moved] + SHIFT, abs=1)
        assert after[name]["points"][still] == before[name]["points"][still]
    assert np.abs(np.diff(after["symbol-7"]["points"], axis=0)).min(axis=1) == pytest.approx(0, abs=0.1)


def test_maxgraph_opens_each_page(maxgraph):
    file = drawio.write_pages([flowchart().tidied(), labelled("second").tidied()])
    maxgraph.evaluate("file => show(file, 1)", file)
    assert maxgraph.evaluate("cells()")["symbol-0"]["lines"] == ["second"]


@pytest.mark.parametrize("words", HOSTILE)
def test_text_stays_text_in_maxgraph(maxgraph, words):
    cells = cells_of(maxgraph, labelled(words))
    assert [cells[f"symbol-{each}"]["lines"] for each in (0, 2, 5)] == [
        list(filter(None, words.split("\n")))
    ] * 3


def elements_of(tab, page):
    show(tab, page.export("excalidraw").document)
    return tab.evaluate("elements()")


def line_of(element):
    return np.array(element["points"]) + np.array([element["x"], element["y"]])


def drag_in_scene(tab, start, shift):
    start, end = (np.array(tab.evaluate("onScreen", list(at))) for at in (start, np.add(start, shift)))
    drag(tab, start.tolist(), (end - start).tolist())
    return tab.evaluate("elements()")


@pytest.mark.parametrize("page", [flowchart(), gallery()], ids=["flowchart", "gallery"])
def test_excalidraw_has_nothing_to_repair(excalidraw, page):
    def rounded(document):  # since it nudges some numbers by 0.0001
        return json.loads(document, parse_float=lambda number: round(float(number), 2))

    opened = rounded(json.dumps(elements_of(excalidraw, page)))
    for element in rounded(page.export("excalidraw").document)["elements"]:
        del element["version"]
        assert {key: opened[element["id"]].get(key) for key in element} == element


def test_dragging_a_box_in_excalidraw_takes_its_arrows_and_its_ink_along(excalidraw):
    before = elements_of(excalidraw, flowchart())
    box = before["symbol-3"]
    after = drag_in_scene(excalidraw, (box["x"] + box["width"] / 4, box["y"] + box["height"]), SHIFT)
    for name in "symbol-3", "symbol-11-0", "symbol-3-ink-0":
        assert [after[name][axis] - before[name][axis] for axis in "xy"] == pytest.approx(SHIFT, abs=1)
    straight, elbow = line_of(after["symbol-6"]), line_of(after["symbol-7"])
    assert straight[-1][0] == pytest.approx(after["symbol-3"]["x"], abs=2)
    assert 0 < straight[-1][1] - after["symbol-3"]["y"] < box["height"]
    assert elbow[0] == pytest.approx(line_of(before["symbol-7"])[0] + SHIFT, abs=1)
    assert np.abs(np.diff(elbow, axis=0)).min(axis=1) == pytest.approx(0, abs=0.1)


def test_a_shape_that_excalidraw_lacks_takes_its_arrow_and_label_along_too(excalidraw):
    before = elements_of(excalidraw, flowchart())
    after = drag_in_scene(excalidraw, line_of(before["symbol-2-outline-0"])[2:4].mean(axis=0), (0, 40))
    for name in "symbol-2-outline-0", "symbol-2-label":
        assert after[name]["y"] - before[name]["y"] == pytest.approx(40, abs=1)
    assert line_of(after["symbol-5"])[-1] - line_of(before["symbol-5"])[-1] == pytest.approx([0, 40], abs=2)


@pytest.mark.parametrize("label", ["rectangle", "diamond", "ellipse"])
def test_excalidraw_keeps_the_aim_of_an_arrow_that_is_off_centre(excalidraw, label):
    page = Sketch()
    page.shape(label, 0), page.arrow(None, 0, -35 - 150j, -35 - 35j), page.arrow(None, 0, 20 - 150j, 20 - 35j)
    before = elements_of(excalidraw, page)
    shape = before["symbol-0"]
    after = drag_in_scene(
        excalidraw, (shape["x"] + shape["width"] / 2, shape["y"] + shape["height"]), (0, 20)
    )
    for name in "symbol-1", "symbol-2":
        assert line_of(after[name])[-1] - line_of(before[name])[-1] == pytest.approx([0, 20], abs=3)


def test_text_stays_text_in_excalidraw(excalidraw):
    for words in HOSTILE:
        elements = elements_of(excalidraw, labelled(words))
        assert [elements[f"symbol-{each}-label"]["originalText"] for each in (0, 2)] == [words] * 2
        assert elements["symbol-5"]["text"].split() == words.split()


def test_mermaid_has_the_nodes_and_the_edges(mermaid):
    show(mermaid, flowchart().export("mermaid").document)
    assert mermaid.evaluate("shapes") == {"s0": "square", "s1": "diamond", "s2": "lean_right", "s3": "square"}
    pairs = ("s0", "s1"), ("s1", "s2"), ("s1", "s3"), ("s3", "s0")
    assert mermaid.evaluate("edges") == [[*pair, "arrow_point", "normal"] for pair in pairs]
    assert mermaid.locator(".node").all_text_contents() == ["Start", "…", "Print", "…"]


def test_mermaid_takes_each_kind_of_shape(mermaid):
    show(mermaid, gallery().export("mermaid").document)
    kinds = {"square", "stadium", "diamond", "lean_right", "hexagon", "trapezoid", "cylinder"}
    assert set(mermaid.evaluate("shapes").values()) == kinds


@pytest.mark.parametrize("words", HOSTILE)
def test_text_stays_text_in_mermaid(mermaid, words):
    show(mermaid, labelled(words).export("mermaid").document)
    shown = mermaid.locator(".nodeLabel, span.edgeLabel").all_inner_texts()
    assert [text.split() for text in shown if text.strip()] == [words.split()] * 3
    assert mermaid.locator("#stage :is(img, a, b, i, em, strong, li, math)").count() == 0
