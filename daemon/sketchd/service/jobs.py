"""How long each request may take, and which page it needs: what decides when it may start."""

from sketchd.service.pages import Pages
from sketchd.service.request_socket import Incoming
from sketchd.service.requests import SMALL_REQUEST_BYTES
from sketchd.service.slices import Job, Length

_SMALL_PAGE_BYTES = 2 << 20  # with its history: a few hundred strokes

_LIKE_A_STROKE = {"stroke", "pen_down"}
_FOR_ONE_PAGE = {
    *("erase", "move", "undo", "redo", "transcribe", "load", "flush", "commit", "clear", "close"),
    *("snapshot", "export", "settings", "configure"),
}
_FOR_NO_PAGE = {"reload", "examples", "forget", "teach_pen"}


def job_of(request: Incoming, pages: Pages) -> Job:
    """An op that is not named here is taken to be long and to need its page, which is always safe."""
    heading, op = request.heading, request.heading.op
    if op in _LIKE_A_STROKE:
        return Job(Length.STROKE, heading.page)
    if op in ("status", ""):  # the second will be refused
        return Job(Length.STROKE)
    if op in _FOR_NO_PAGE or (op == "teach" and not heading.strokes):
        return Job(Length.LONG)
    is_small = request.size <= SMALL_REQUEST_BYTES
    if op == "classify":
        return Job(Length.SHORT if is_small else Length.LONG)
    page = pages.get(heading.page)
    is_short = (
        op in _FOR_ONE_PAGE
        and is_small
        and not (heading.model or heading.vocabularies)
        and (not page or page.bytes_used + page.history.bytes <= _SMALL_PAGE_BYTES)
    )
    return Job(Length.SHORT if is_short else Length.LONG, heading.page)
