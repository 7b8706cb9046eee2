"""What the tests do to the page, and look for in it."""

import time

import pytest
from playwright.sync_api import expect

from service.harness import PATIENCE_S

PAINTED = """([x, y, across, down]) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(x, y, across ?? width, down ?? height);
    return data.some(Boolean);
}"""
CAMERA = "import('./viewport.js').then(({ camera }) => [camera.scale, camera.x, camera.y])"


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True).filter(visible=True).first


def click(tab, name):
    button(tab, name).click()


def expect_found(tab, *labels):
    expect(tab.locator("#found .name")).to_have_text(list(reversed(labels)))


def eventually(look, wanted=True):
    start = time.monotonic()
    while (seen := look()) != wanted and (waited := time.monotonic() - start) < PATIENCE_S:
        time.sleep(0.05 + waited / 4)  # looking less often leaves a busy machine to the work
    assert seen == wanted


def await_paint(tab, *area, is_painted=True):
    eventually(lambda: tab.evaluate(PAINTED, area or (0, 0)), is_painted)


def await_strokes(tab, count):
    """Until the page's scripts have them, and so what they were read as."""
    eventually(lambda: tab.evaluate("import('./board.js').then(({ page }) => page.strokes.size)"), count)


def camera(tab):
    """Its scale, and the pixel of the page's origin."""
    return pytest.approx(tab.evaluate(CAMERA), abs=0.01)


def download(tab, name):
    click(tab, "Export")
    with tab.expect_download() as saved:
        click(tab, name)
    tab.keyboard.press("Escape")
    return saved.value.path()


def loop_around(left, top, right, bottom):
    return [[(left, top), (right, top), (right, bottom), (left, bottom)]]


def content(client):
    """Its page, with strokes and symbols named by their places, since loading gives new ids."""
    page = client.snapshot()
    strokes = {stroke.id: place for place, stroke in enumerate(page.strokes)}
    inks = {symbol.id: [strokes[held] for held in symbol.strokes] for symbol in page.symbols}
    symbols = [
        (inks[each.id], each.label, each.text, {role: inks[linked] for role, linked in each.links.items()})
        for each in page.symbols
    ]
    return [stroke.points for stroke in page.strokes], sorted(symbols)


def labels(client):
    return [label for _, label, *_ in content(client)[1]]
