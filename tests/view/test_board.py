"""The board in Chromium: moving about it, editing it, and keeping it."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from service.harness import PATIENCE_S, Daemon
from sketchd.ink.lines import read_lines
from view.browsing import boards_folder, draw, ink, running_view
from view.using import (
    CAMERA,
    await_paint,
    await_strokes,
    button,
    camera,
    click,
    content,
    download,
    eventually,
    expect_found,
    labels,
    loop_around,
)

pytestmark = pytest.mark.xdist_group(__name__)  # so that the daemon and Chromium start once

BOX, ARROW, OVAL = (
    ink("rectangle", (160, 200), 170),
    ink("arrow", (330, 200), 140),
    ink("ellipse", (500, 200), 170),
)
WORD = [[[130 + 16 * n, 190], [136 + 16 * n, 210], [142 + 16 * n, 192]] for n in range(3)]
TAGS = """async () => {
    const { taggedAt } = await import("./board.js");
    const { camera, extent } = await import("./viewport.js");
    const pixels = [];
    for (let x = 0; x < extent()[0]; x += 3) for (let y = 0; y < extent()[1]; y += 3) {
        if (taggedAt(camera.toPage([x, y]))) pixels.push([x, y]);
    }
    return JSON.stringify(pixels); // Playwright is slow to pass thousands of arrays
}"""


@pytest.fixture
def flowchart():
    """Strokes in pixels: of a real one if there is real ink, and otherwise synthetic."""
    if not os.environ.get("SKETCHD_DATA"):
        return [*BOX, *OVAL, *ARROW]
    page = next(read_lines(Path(os.environ["SKETCHD_DATA"], "flowcharts/dev.ndjson.gz")))
    return [(0.42 * stroke.xy + (40, -80)).round(2).tolist() for stroke in page.strokes]


def diagram_with_a_word(client):
    for stroke in (*BOX, *OVAL, *ARROW):
        client.stroke(stroke)
    client.correct("text", strokes=[client.stroke(stroke) for stroke in WORD])


def test_undoing_an_erase_brings_back_every_symbol_and_link_and_tags_cover_no_ink(tab, daemon, flowchart):
    client = daemon.client(page="view")
    draw(tab, flowchart, pointer="pen")
    await_strokes(tab, len(flowchart))
    client.flush()
    before = client.snapshot()
    arrow = next(each for each in before.symbols if len(each.links) == 2)
    source = next(each for each in before.symbols if each.id == arrow.source)

    click(tab, "Erase")
    draw(tab, [[flowchart[each.strokes[0]][0] for each in (arrow, source)]])
    eventually(lambda: len(client.snapshot().strokes) <= len(flowchart) - 2)
    erased = content(client)
    tab.keyboard.press("Control+z")
    await_strokes(tab, len(flowchart))
    client.flush()
    assert (client.snapshot().strokes, client.snapshot().symbols) == (before.strokes, before.symbols)

    tagged = np.array(json.loads(tab.evaluate(TAGS)))
    for stroke in flowchart:
        path = np.linspace(stroke[:-1] or stroke, stroke[1:] or stroke, 20).reshape(-1, 1, 2)
        assert np.abs(path - tagged).max(axis=2).min() > 1.5
    tab.keyboard.press("Control+Shift+z")
    eventually(lambda: content(client), erased)
    click(tab, "Draw")
    draw(tab, [[dot := json.loads(tab.evaluate(TAGS))[0]]])
    eventually(lambda: client.snapshot().strokes[-1].points[0][:2], dot)
    click(tab, "Tags")
    assert tab.evaluate(TAGS) == "[]"


def test_panning_and_zooming_and_drawing_across_the_edge(tab, daemon):
    client, corner = daemon.client(page="view"), tab.locator("#canvas").bounding_box()
    draw(tab, beyond := ink("rectangle", (corner["width"] - 20, 300), 200))
    expect_found(tab, "rectangle")
    assert np.array(content(client)[0][0])[:, :2] == pytest.approx(np.array(beyond[0]), abs=0.1)

    tab.mouse.move(300, corner["y"] + 200)
    tab.mouse.wheel(30, 100)
    eventually(lambda: camera(tab) == [1, -30, -100])
    draw(tab, [[(100, 100), (150, 120)]], button="middle")
    tab.keyboard.press("ArrowDown")
    assert camera(tab) == [1, 20, -140]
    tab.mouse.move(20, corner["y"] + 60)
    tab.keyboard.down("Control")
    tab.mouse.wheel(0, -10)
    tab.keyboard.up("Control")
    eventually(lambda: [np.exp(0.1), 20, 60 - 200 * np.exp(0.1)] == camera(tab))
    tab.keyboard.press("0")

    _, left, top = tab.evaluate(CAMERA)
    devtools = tab.context.new_cdp_session(tab)
    for kind, spread in ("touchStart", 50), ("touchMove", 75), ("touchMove", 100), ("touchEnd", None):
        fingers = [
            {"x": 400 + side * spread, "y": corner["y"] + 300, "id": side + 1} for side in (-1, 1) if spread
        ]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    eventually(lambda: [2, 2 * left - 400, 2 * top - 300] == camera(tab))
    draw(tab, [[(400, 300)]])
    await_strokes(tab, 2)  # and none from the fingers
    assert content(client)[0][1][0][:2] == pytest.approx([400 - left, 300 - top], abs=0.1)

    tab.keyboard.press("f")
    scale, *origin = fitted = tab.evaluate(CAMERA)
    pixels = scale * np.array([point[:2] for stroke in content(client)[0] for point in stroke]) + origin
    assert [pixels[:, 0].min(), pixels[:, 0].max()] == pytest.approx([40, corner["width"] - 40], abs=1)
    tab.reload()
    await_strokes(tab, 2)
    assert fitted == camera(tab)


def test_a_lasso_names_moves_and_deletes(tab, daemon):
    diagram_with_a_word(client := daemon.client(page="view"))
    await_strokes(tab, 7)
    click(tab, "Select")
    left = min(x for x, _ in ARROW[1]) - 5
    draw(tab, loop_around(left, 100, 620, 300))  # the arrow's head is in it too
    expect(title := tab.locator("#inspector-title")).to_contain_text("ellipse")
    tab.keyboard.press("Escape")
    draw(tab, loop_around(left, 100, 410, 300))
    expect(title).to_have_text("1 stroke")
    tab.keyboard.press("Escape")
    draw(tab, loop_around(50, 120, 255, 280))
    expect(title).to_have_text("4 strokes")
    tab.get_by_label("Its label").fill("process")
    tab.keyboard.press("Enter")
    eventually(lambda: labels(client), ["process", "ellipse", "arrow", "text"])
    expect(title).to_be_hidden()

    before = content(client)
    draw(tab, loop_around(50, 120, 255, 280))
    top = tab.locator("#canvas").bounding_box()["y"]
    tab.mouse.move(200, top + 230)
    tab.mouse.down()
    tab.mouse.move(210, top + 430, steps=2)
    await_paint(tab, 140, 390, 40, 20)  # the word follows the pointer
    await_paint(tab, 130, 190, 40, 20, is_painted=False)
    tab.mouse.up()
    eventually(lambda: content(client)[0][4][0], [140, 390])
    assert labels(client) == ["process", "ellipse", "arrow", "text"]
    assert content(client)[0][1:4] == before[0][1:4]
    click(tab, "Undo")
    eventually(lambda: content(client), before)

    await_paint(tab, 140, 390, 40, 20, is_painted=False)
    click(tab, "Pick strokes")
    draw(tab, [[WORD[0][1]]])
    expect(title).to_have_text("3 strokes")
    draw(tab, [[WORD[0][1]], [WORD[1][1]], [WORD[2][1]]])
    expect(title).to_have_text("2 strokes")
    click(tab, "Delete")
    eventually(lambda: content(client)[0], [*before[0][1:4], *before[0][5:]])


def test_the_keyboard_alone_edits_types_a_word_and_downloads(tab, daemon):
    diagram_with_a_word(client := daemon.client(page="view"))
    await_strokes(tab, 7)

    def press(*keys):
        for key in keys:
            tab.keyboard.press(key)

    press("p", "Enter")
    tab.keyboard.type("Start <b>")
    press("Enter")
    eventually(lambda: content(client)[1][-1][2], "Start <b>")
    expect(tab.locator("#inspector")).to_be_hidden()
    press("n", "n", "ArrowRight", "Shift+ArrowDown")
    eventually(lambda: content(client)[0][1][0] == pytest.approx(np.add(OVAL[0][0], (8, 1))))
    press("Shift+j", "Shift+j", "Delete")
    eventually(lambda: labels(client), ["rectangle", "text"])
    press("Control+z")
    await_strokes(tab, 7)

    press("Control+s")
    expect(preview := tab.locator("#preview")).to_be_visible()
    eventually(lambda: preview.evaluate("image => image.naturalWidth > 0"))
    picture = preview.screenshot()
    expect(word := tab.locator("#words textarea")).to_have_value("Start <b>")
    word.fill("Begin")
    press("Enter")
    eventually(lambda: preview.screenshot() != picture)
    suffixes = {"draw.io": "drawio", "Excalidraw": "excalidraw", "Mermaid": "mmd", "SVG": "svg", "DOT": "dot"}
    for name, suffix in suffixes.items():
        with tab.expect_download() as saved:
            button(tab, name).press("Enter")
        assert saved.value.suggested_filename == f"sketchd-board.{suffix}"
        assert "Begin" in saved.value.path().read_text()


def test_in_small_windows_every_control_is_in_reach_and_off_the_paper(tab, daemon):
    for width, height in (560, 420), (1280, 500), (360, 640):
        tab.set_viewport_size({"width": width, "height": height})
        papers = []
        for _ in range(2):
            papers.append(paper := tab.locator("#paper").bounding_box())
            boxes = "all => all.map((each) => each.getBoundingClientRect().toJSON())"
            for box in tab.locator(":is(header .bar, #toolbar) button").evaluate_all(boxes):
                assert 0 <= box["left"] < box["right"] <= width
                assert 0 <= box["top"] < box["bottom"] <= height
                assert box["bottom"] <= paper["y"] or box["top"] >= paper["y"] + paper["height"]
            click(tab, "Panel")
        unfolded, folded = (paper["width"] * paper["height"] for paper in papers)
        assert unfolded < folded > 0.7 * width * height

    tab.set_viewport_size({"width": 560, "height": 420})
    click(tab, "Panel")
    draw(tab, [[(250, 150), (310, 160)]])
    await_strokes(tab, 1)
    tab.keyboard.press("j")
    scale, left, _ = tab.evaluate(CAMERA)
    assert 0 < left + 250 * scale < left + 310 * scale < tab.locator("#inspector").bounding_box()["x"]


def kept_file():
    return "".join(path.read_text() for path in boards_folder().glob("open-1.json"))


def test_the_board_outlasts_the_daemon_and_the_view(stack, tab):
    daemon, view = Daemon(stack), stack.enter_context(running_view())
    tab.goto(view.link)
    client = daemon.client(page="view")
    client.erase([client.stroke([[0, 0]])])  # so that the ids will change
    diagram_with_a_word(client)
    client.correct("diamond", strokes=[1])
    client.transcribe(next(each.id for each in client.snapshot().symbols if each.label == "text"), "Start")
    client.correct("none", strokes=[client.stroke(*ink("star", (200, 500), 100))])
    await_strokes(tab, 8)
    strokes, symbols = content(client)
    eventually(lambda: "no_symbol" in kept_file())

    daemon.process.kill()
    expect(tab.locator("#outage")).to_contain_text("not running")
    expect(tab.locator("#taught")).to_have_attribute(
        "data-empty", "They are not available while the daemon is away."
    )
    draw(tab, [*ink("triangle", (600, 500), 150), [(20, 20)]])
    click(tab, "Undo")
    tab.reload()
    assert "Start" in "".join(ElementTree.parse(download(tab, "SVG")).getroot().itertext())
    client = (daemon := Daemon(stack)).client(page="view")
    expect(tab.locator("#outage")).to_be_hidden()
    await_strokes(tab, 9)
    kept = content(client)
    assert (kept[0][:-1], kept[1]) == (strokes, [*symbols, ([8], "triangle", None, {})])

    eventually(lambda: len(json.loads(kept_file())["strokes"]), 9)
    for stopped in [view], [daemon.process]:
        for process in view, *stopped:
            process.kill()
            process.wait(PATIENCE_S)
        tab.goto((view := stack.enter_context(running_view())).link)
        await_strokes(tab, 9)
        assert content(client) == kept
    assert client.snapshot().strokes[7].no_symbol


def test_a_new_board_or_an_opened_file_keeps_the_old_one(tab, daemon, tmp_path):
    diagram_with_a_word(client := daemon.client(page="view"))
    await_strokes(tab, 7)
    first = content(client)
    whole = download(tab, "Whole board")
    button(tab, "New").dblclick()
    expect(tab.locator("#news")).to_contain_text("kept under Open")
    assert content(client) == ([], [])

    def page(label):
        points = " ".join(f"{x} {y}" for x, y in ink(label, (9000, 200), 170)[0])
        stroke = f'<stroke tool="pen" color="#000000ff" width="1">{points}</stroke>'
        return f'<page width="600" height="800"><layer>{stroke}</layer></page>'

    pages = "".join(map(page, ("ellipse", "triangle", "star")))
    (notes := tmp_path / "my notes.xopp").write_text(
        f'<?xml version="1.0"?><xournal fileversion="4">{pages}</xournal>'
    )
    click(tab, "Open")
    tab.locator("#file").set_input_files(notes)
    expect(tab.locator("#page-count")).to_have_text("my notes.xopp has 3 pages with ink.")
    tab.get_by_label("Pages", exact=True).last.fill("2")
    click(tab, "Open these")
    expect_found(tab, "triangle", "star")
    await_paint(tab)

    click(tab, "Open")
    tab.locator(".earlier").click()
    eventually(lambda: content(client), first)
    expect(tab.locator("#open-dialog")).to_be_hidden()
    click(tab, "Open")
    expect(tab.locator("#earlier .quiet")).to_have_text(["2 strokes"])
    click(tab, "Delete")
    expect(tab.locator(".earlier")).to_have_count(0)
    client.clear()
    tab.locator("#file").set_input_files(whole)
    eventually(lambda: content(client), first)
