"""Draw the README's picture: a synthetic sketch, and what `sketchd tidy` makes of it, open in Excalidraw.

make tests/render/consumers/node_modules
python docs/sketch_to_diagram.py [OPTIONS OF sketchd tidy]

The words are read by the model that `sketchd model fetch-text` fetched, or by that of `--text-model`.
"""

import base64
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sketchd.protocol import PageStroke
from sketchd.render import to_svg
from sketchd_training.synthesis import glyphs
from sketchd_training.synthesis.curves import stroke_of
from sketchd_training.synthesis.hand import Hand

sys.path.pop(0)  # docs/view.py would hide tests/view
sys.path.append(str(Path(__file__).parents[1] / "tests"))
from render.editors import open_editor, show
from sketching import succeed, write_ink
from view.browsing import chromium

SEED = 1
WIDTH, HEIGHT = 800, 700  # of the editor's window
LETTER = 19  # the height of a capital

ROUND = np.exp(2j * np.pi * np.linspace(0.3, 1.33, 40))
BOX = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
DIAMOND = np.array([-1j, 1, 1j, -1, -1j])
SLANTED = BOX - 0.2 * BOX.imag
SHAPES = [  # outline, centre, size and words
    (ROUND, 196 + 40j, 150 + 62j, "Start"),
    (BOX, 205 + 175j, 175 + 66j, "Run tests"),
    (DIAMOND, 194 + 335j, 185 + 115j, "Pass?"),
    (BOX, 468 + 343j, 160 + 72j, "Fix code"),
    (SLANTED, 208 + 500j, 165 + 62j, "Release"),
]
ARROWS = [  # route, the length of its barbs, and any words with their centre
    ([198 + 78j, 203 + 134j], 14, None),
    ([204 + 214j, 196 + 270j], 18, None),
    ([294 + 334j, 380 + 342j], 15, ("no", 330 + 314j)),
    ([466 + 300j, 460 + 182j, 302 + 173j], 20, None),
    ([196 + 398j, 204 + 462j], 14, ("yes", 235 + 422j)),
]

PAGE = """<!doctype html><body style="margin: 0; display: flex; gap: 24px; padding: 16px; width: max-content;
  font: 18px sans-serif; color: #444; text-align: center">
<style>svg {{ width: 520px; height: {height}px; display: block }}</style>
<div><p>Synthetic ink</p>{ink}</div>
<div><p><code>sketchd tidy</code>, open in Excalidraw</p>
<img width="{width}" style="border: 1px solid #ccc; border-radius: 8px"
  src="data:image/png;base64,{editor}">"""


def sketch(rng: np.random.Generator) -> list[np.ndarray]:
    hand, strokes = Hand(unsteadiness=1.1, haste=0.015, hooks=0.1), []

    def write(words: str, centre: complex) -> None:
        letters, reached = [], 0.0
        for letter in words:
            forms = [] if letter == " " else glyphs.printed(letter)
            size, drop = rng.normal(1, 0.06), rng.normal(0, 0.04)
            letters += [reached + 1j * drop + size * hand.trace(form, 2, rng) for form in forms]
            reached += 0.2 + max((form.real.max() for form in forms), default=0.4)
        strokes.extend(centre + LETTER * (each - 0.15 * each.imag - reached / 2 + 0.5j) for each in letters)

    for outline, centre, size, words in SHAPES:
        placed = (outline.real * size.real + 1j * outline.imag * size.imag) / 2
        strokes.append(hand.trace(centre + placed * np.exp(1j * rng.normal(0, 0.03)), abs(size), rng))
        write(words, centre)
    for route, barb, label in ARROWS:
        back = barb * (route[-2] - route[-1]) / abs(route[-2] - route[-1])
        head = route[-1] + back * np.array([0.85 + 0.55j, 0, 0.85 - 0.55j])
        strokes += hand.trace(np.array(route), 90, rng), hand.trace(head, 2 * barb, rng)
        if label:
            write(*label)
    return strokes


def main() -> None:
    strokes = list(map(stroke_of, sketch(np.random.default_rng(SEED))))
    ink = to_svg([], [PageStroke(index, stroke.points()) for index, stroke in enumerate(strokes)])
    with TemporaryDirectory() as folder, chromium() as browser:
        out = Path(folder, "sketch.excalidraw")
        succeed("tidy", write_ink(Path(folder, "sketch.ndjson"), [strokes]), "--out", out, *sys.argv[1:])
        tab = open_editor(browser, "excalidraw", WIDTH, HEIGHT, scale=2)
        show(tab, out.read_text())
        tab.evaluate("""() => {
            const box = api.getSceneElements().find((each) => each.originalText?.startsWith("Fix"));
            const { scrollX } = api.getAppState();
            api.updateScene({
                appState: { selectedElementIds: { [box.containerId]: true }, scrollX: scrollX + 110 },
            });
        }""")
        tab.wait_for_timeout(500)  # for its font
        editor = base64.b64encode(tab.screenshot()).decode()
        tab = browser.new_page(viewport={"width": 2 * WIDTH, "height": 2 * HEIGHT})
        tab.set_content(PAGE.format(ink=ink, editor=editor, width=WIDTH, height=HEIGHT))
        tab.locator("body").screenshot(path=Path(__file__).with_name("sketch-to-diagram.png"))


if __name__ == "__main__":
    main()
