"""The programs that open exported diagrams, in Chromium: for tests, and for the README's picture."""

from pathlib import Path
from urllib.parse import urlsplit

PACKAGES = Path(__file__).with_name("consumers") / "node_modules"
BUILT = PACKAGES / ".built"

_FONTS = PACKAGES / "@excalidraw/excalidraw/dist/prod"
_SITE = "http://localhost"  # every request is answered from files, so none reaches a socket
_PAGE = """<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="excalidraw.css">
<body style="margin: 0"><div id="stage" style="height: 100vh"></div>
<script>window.EXCALIDRAW_ASSET_PATH = "/"</script><script type="module" src="{}.js"></script>"""


def open_editor(browser, name, width=1200, height=900, scale=1):
    """`name` is excalidraw, maxgraph or mermaid. The tab's `faults` are its scripts' errors."""

    def answer(route):
        path = urlsplit(route.request.url).path.lstrip("/")
        if not path:
            route.fulfill(body=_PAGE.format(name), content_type="text/html")
        elif files := [folder / path for folder in (BUILT, _FONTS) if (folder / path).is_file()]:
            route.fulfill(path=files[0])
        else:
            route.abort()

    tab = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
    tab.faults = []
    tab.on("pageerror", tab.faults.append)
    tab.route("**/*", answer)
    tab.goto(_SITE)
    return tab


def show(tab, document):
    tab.evaluate("file => show(file)", document)


def drag(tab, start, shift):
    """With real input events, from a point on the screen."""
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(start[0] + shift[0], start[1] + shift[1], steps=4)
    tab.mouse.up()
