"""Take the README's screenshot of `sketchd view`, drawing synthetic ink in Chromium.

python docs/view.py
"""

import sys
from pathlib import Path

from playwright.sync_api import expect

sys.path.append(str(Path(__file__).parents[1] / "tests/view"))
from browsing import chromium, draw, ink, private_places, running_view, teach

PAGE = [  # label, centre, width and tilt
    ("rectangle", (150, 190), 170, 0.04),
    ("ellipse", (490, 190), 170, -0.05),
    ("arrow", (320, 190), 135, 0.03),
    ("star", (720, 190), 125, 0.05),
    ("house", (150, 490), 140, -0.04),
    ("bolt", (450, 490), 85, 0.05),
    ("arrow", (312, 495), 135, -0.02),
    ("heart", (690, 490), 150, -0.08),
]


def main() -> None:
    with private_places(), running_view() as view, chromium() as browser:
        tab = browser.new_page(viewport={"width": 1200, "height": 800})
        tab.goto(view.link)
        for label in "house", "bolt", "heart":
            teach(tab, label)
            expect(tab.locator("#taught")).to_contain_text(label)
        for symbol in PAGE:
            draw(tab, ink(*symbol))
        expect(tab.locator("#teach-outcome")).to_contain_text("Found")
        tab.locator("#news").wait_for(state="hidden")
        tab.wait_for_timeout(1000)  # for the last symbol to settle
        tab.screenshot(path=Path(__file__).with_suffix(".png"))


if __name__ == "__main__":
    main()
