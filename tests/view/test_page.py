"""The page in Chromium, against a real daemon."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
from playwright.sync_api import Error, expect

from service.harness import PATIENCE_S, Daemon, until
from sketchd.ink.lines import read_lines
from sketchd.pen import codes
from sketchd.pen.recordings.evemu import format_event
from sketchd.protocol import MAX_PAGE_POINTS, MAX_REQUEST_POINTS
from sketchd.service.demo_recording import write_recording
from view.browsing import boards_folder, draw, ink, running_view, teach
from view.using import (
    await_paint,
    await_strokes,
    button,
    click,
    download,
    expect_found,
    labels,
    loop_around,
)

pytestmark = pytest.mark.xdist_group(__name__)  # so that the daemon and Chromium start once

MARKUP = '<img src=x onerror="alert(1)">&amp;'
KEEP_SOCKET = """WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); window.socket = this; }
}"""


def test_drawing_erasing_undoing_and_downloading(tab, daemon):
    draw(tab, ink("rectangle", (160, 200), 170), pointer="touch")
    draw(tab, ink("ellipse", (500, 200), 170))
    draw(tab, ink("arrow", (330, 200), 140), pointer="pen")
    expect_found(tab, "rectangle", "ellipse", "arrow")
    await_paint(tab, 150, 115, 20, 20)  # the rectangle's tag
    assert re.search(r"s\d+ -> s\d+ ", download(tab, "DOT").read_text())
    draw(tab, [[(300, 200)]], button="right")
    expect(tab.locator("#inspector-links")).to_have_text("from rectangle to ellipse")

    click(tab, "Erase")
    draw(tab, [[(160, 120), (160, 190)]])
    expect_found(tab, "ellipse", "arrow")
    await_paint(tab, 60, 100, 150, 180, is_painted=False)
    [page] = read_lines(download(tab, "Ink"))
    assert {each.label: each.strokes for each in page.symbols} == {"ellipse": (0,), "arrow": (1, 2)}
    click(tab, "Undo")
    expect(tab.locator("#found")).to_contain_text("rectangle")
    button(tab, "Clear").dblclick()
    await_paint(tab, is_painted=False)
    click(tab, "Undo")
    expect(tab.locator("#found .name")).to_have_count(3)

    tab.reload()
    expect(tab.locator("#found .name")).to_have_count(3)
    assert "#" not in tab.url
    assert tab.context.cookies() == []
    for name, strokes in ("Redo", 0), ("Undo", 4), ("Undo", 3):
        click(tab, name)
        await_strokes(tab, strokes)
    top = tab.locator("#canvas").bounding_box()["y"]
    turned_over = {"pointerType": "pen", "pointerId": 1, "button": 5, "clientX": 415, "clientY": top + 200}
    for event in "pointerdown", "pointerup":
        tab.dispatch_event("#canvas", event, turned_over)
    expect(tab.locator("#found")).not_to_contain_text("ellipse")


def test_a_taught_symbol_is_found_stays_text_and_is_forgotten(tab, daemon):
    teach(tab, MARKUP, outline="heart")
    expect(tab.locator("#invitation")).to_contain_text(f"Now draw “{MARKUP}”")
    draw(tab, ink("heart", (400, 300), 160, tilt=0.06))
    expect(tab.locator("#teach-outcome")).to_contain_text(f"Found “{MARKUP}”")
    expect(tab.locator("#taught .name")).to_have_text(MARKUP)
    expect(tab.locator("#taught svg")).to_have_count(1)
    [symbol] = ElementTree.parse(download(tab, "SVG")).getroot()
    assert [(child.text, len(child)) for child in symbol] == [(MARKUP, 0)]
    with pytest.raises(Error, match="TrustedHTML"):
        tab.evaluate("document.body.innerHTML = 'markup'")
    click(tab, "Forget")
    expect(tab.locator("#taught li")).to_have_count(0)
    assert daemon.client().examples() == []


def test_picking_an_alternative_and_teaching_from_the_page(tab, daemon):
    client = daemon.client(page="view")
    client.stroke(*ink("rectangle", (200, 200), 170))
    tab.locator("#found button").click()
    other = tab.locator("#alternatives .name").first
    label = other.inner_text()
    other.dblclick()  # whose second click lands on the paper
    expect_found(tab, label)
    assert label != "rectangle"

    client.stroke(*ink("bolt", (600, 400), 80))
    await_paint(tab, 560, 350, 80, 100)
    click(tab, "Select")
    for name, examples in ("process", []), ("bolt", ["bolt"]):
        draw(tab, loop_around(500, 280, 700, 520))
        tab.get_by_label("Its label").fill(name)
        if examples:
            button(tab.locator("#inspector"), "Teach").dblclick()
        else:
            tab.keyboard.press("Enter")
        expect_found(tab, label, name)
        expect(tab.locator("#inspector")).to_be_hidden()
        assert [example.label for example in client.examples()] == examples
    assert len(client.snapshot().strokes) == 2


def test_a_full_page_keeps_the_stroke_until_there_is_room(tab, daemon):
    client, listener = daemon.client(page="view"), daemon.listener("stroke.erased")
    for place in range(MAX_PAGE_POINTS // MAX_REQUEST_POINTS):
        client.stroke([[50 + 15 * place, 50]] * MAX_REQUEST_POINTS)
    await_paint(tab, 780, 45, 10, 10)
    draw(tab, ink("triangle", (500, 300), 150))
    expect(tab.locator("#complaint")).to_contain_text("The board is full")
    click(tab, "Erase")
    draw(tab, [[(50, 50)]])
    until(listener, "stroke.erased")
    expect(tab.locator("#found")).to_contain_text("triangle")
    expect(tab.locator("#complaint")).to_be_hidden()


def test_a_pen_shows_while_it_is_down(stack, tab, tmp_path):
    write_recording(recording := tmp_path / "synthetic.evemu")
    lines = recording.read_text().splitlines(keepends=True)
    touch = format_event((0, codes.EV_KEY, codes.BTN_TOUCH, 0)).split()[2:5]
    lift = next(at for at, line in enumerate(lines) if line.split()[2:5] == touch) - 1
    daemon = Daemon(stack, "--replay", "-", "--fast", stdin=subprocess.PIPE)
    pen = daemon.process.stdin

    def play(part):
        pen.writelines(part)
        pen.flush()

    tab.goto((view := stack.enter_context(running_view())).link)
    play(lines[: lift // 2])
    tab.locator("#pages button").nth(1).click()
    expect(tab.get_by_role("button", name="Draw", exact=True)).to_be_disabled()
    play(lines[lift // 2 : lift])
    await_paint(tab, 60, 250, 200, 150)
    expect_found(tab)
    play(lines[lift : lift + 3])
    expect_found(tab, "rectangle")
    assert len(json.loads(download(tab, "Ink").read_text())["drawing"]) == 1
    view.terminate()
    assert view.wait(PATIENCE_S) == 0
    assert list(boards_folder().glob("*.json")) == []


def test_undo_brings_a_correction_back_with_its_ink(tab, daemon):
    client, listener = daemon.client(page="view"), daemon.listener("stroke.")
    (box,) = ink("rectangle", (300, 300), 150)
    draw(tab, [box])
    until(listener, "stroke.added")
    client.correct("hexagon", strokes=[0])
    click(tab, "Erase")
    for remove in lambda: draw(tab, [box[:3]]), lambda: click(tab, "Clear"):
        expect(tab.locator("#found .name").first).to_have_text("hexagon")
        remove()
        await_paint(tab, is_painted=False)
        click(tab, "Undo")
        await_strokes(tab, 1)
        assert [(each.label, each.corrected) for each in client.snapshot().symbols] == [("hexagon", True)]


def test_teaching_none_asks_for_no_drawing_of_it(tab, daemon):
    teach(tab, "none", "bolt")
    expect(tab.get_by_label("Name it", exact=True)).to_have_value("")
    assert "none" not in tab.locator("#teach-outcome").text_content()


def test_a_warning_about_an_example_is_shown(tab, daemon):
    teach(tab, "Star", "bolt")
    expect(tab.locator("#news")).to_contain_text("Taught, but 'Star' differs from the label 'star'")


def announce(tab, **symbol):
    """Give the page's scripts a symbol as the daemon would, whatever the bundled model makes of the ink."""
    message = {"topic": "symbol.settled", "page": "view", "state": "settled", "alternatives": []} | symbol
    tab.evaluate("data => socket.dispatchEvent(new MessageEvent('message', {data}))", json.dumps([message]))


def test_dashes_links_to_text_and_a_new_confidence_are_shown(tab, daemon):
    tab.add_init_script(KEEP_SOCKET)
    tab.reload()
    client = daemon.client(page="view")
    client.configure(labels=[])
    strokes = [client.stroke([[x, 300]]) for x in (200, 520)]
    await_paint(tab, 515, 295, 10, 10)
    geometry = {"kind": "curve", "path": "M 200 400 L 500 400", "head": [500, 400], "dashed": True}
    curve = {"id": 90, "label": "curve", "strokes": strokes[:1], "bbox": [200, 300, 500, 400]}
    announce(tab, **curve, confidence=0.6, geometry=geometry)
    await_paint(tab, 204, 399, 4, 2)
    await_paint(tab, 216, 399, 2, 2, is_painted=False)  # between the first two dashes

    tab.locator("#found button").click()
    tab.get_by_label("Its label").fill("half typed")
    announce(tab, id=91, label="text", confidence=1, strokes=strokes[1:], bbox=[520, 300, 560, 420])
    announce(tab, **curve, confidence=0.9, geometry=geometry, target=91)
    expect(tab.locator("#found button")).to_have_text(["text 100%", "curve 90%"])
    expect(tab.locator("#inspector-title")).to_have_text("curve · 90%")
    expect(tab.locator("#inspector-links")).to_have_text("to text")
    expect(tab.get_by_label("Its label")).to_have_value("half typed")


def test_the_pad_has_its_own_undo_and_errors_are_plain_and_go(tab, daemon):
    client = daemon.client(page="view")
    draw(tab, ink("rectangle", (200, 200), 170))
    draw(tab, [*ink("heart", (140, 75), 70), [(10, 10), (30, 10)]], on="#teach-pad svg")
    tab.keyboard.press("Control+z")
    sheet, again = (
        each.bounding_box() for each in (tab.locator("#teach-pad svg"), button(tab, "Start again"))
    )
    assert again["y"] >= sheet["y"] + sheet["height"]
    tab.get_by_label("Name it", exact=True).fill("  ")
    tab.keyboard.press("Enter")
    expect(tab.locator("#complaint span")).to_have_text("Type a name first.")
    tab.get_by_label("Name it", exact=True).fill(label := "a very long name " * 14 + "indeed")
    tab.locator("#teach").dblclick()
    expect(tab.locator("#complaint")).to_be_hidden()
    expect(name := tab.locator("#taught .name")).to_have_text(label)
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    assert [len(example.ink) for example in client.examples(label)] == [1]
    assert labels(client) == ["rectangle"]


def test_another_vocabulary_is_shown_and_used(tab, daemon):
    client = daemon.client(page="view")
    client.teach("bolt", ink=ink("bolt", (0, 0), 80), vocabulary="weather")
    click(tab, "Model")
    expect(tab.locator("#vocabularies li")).to_contain_text(["weather"])
    expect(tab.locator("#model-name")).to_contain_text("bundled")
    expect(tab.locator("#model-labels")).to_contain_text("rectangle")
    click(tab, "Teach")
    tab.get_by_label("Vocabulary").select_option("weather")
    expect(tab.locator("#taught svg")).to_have_count(1)
    draw(tab, ink("bolt", (400, 300), 90))
    expect_found(tab, "bolt")
