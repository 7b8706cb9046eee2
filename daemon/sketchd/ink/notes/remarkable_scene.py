"""The strokes of a reMarkable page, through rmscene.

The format is not published. The sizes and colours here are those that the rmc converter has found.
"""

import io
import logging
from collections.abc import Iterator

import numpy as np
from rmscene.scene_items import GlyphRange, Group, Line, ParagraphStyle, Pen, PenColor, Text
from rmscene.scene_stream import Block, SceneLineItemBlock, UnreadableBlock, build_tree, read_blocks
from rmscene.scene_tree import SceneTree
from rmscene.tagged_block_common import CrdtId
from rmscene.text import TextDocument

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing, check_count, check_stroke_count
from sketchd.ink.notes.pages import (
    ERASER,
    HIGHLIGHTER,
    MM_PER_INCH,
    OTHER,
    TYPED_TEXT,
    NotePage,
    from_bytes,
    from_hex,
    mean_width,
)

PIXELS_PER_INCH = 226
WIDTH_STEPS_PER_PIXEL = 4
MAX_TYPED_CHARACTERS = 100_000  # with the deleted ones, each of which rmscene makes into an object

# Ink that was drawn beside typed text counts from its paragraph, whose place follows from these, in pixels.
_FIRST_PARAGRAPH_Y = -88
_PARAGRAPH_HEIGHT = 70
_OTHER_HEIGHTS = {
    ParagraphStyle.HEADING: 150,
    **dict.fromkeys((ParagraphStyle.BULLET, ParagraphStyle.BULLET2), 35),
    **dict.fromkeys((ParagraphStyle.CHECKBOX, ParagraphStyle.CHECKBOX_CHECKED), 35),
}
_TEXT_TOP, _TEXT_BOTTOM = CrdtId(0, 0xFFFF_FFFF_FFFE), CrdtId(0, 0xFFFF_FFFF_FFFF)

_NOT_PENS = {
    **dict.fromkeys((Pen.HIGHLIGHTER_1, Pen.HIGHLIGHTER_2, Pen.SHADER), HIGHLIGHTER),
    **dict.fromkeys((Pen.ERASER, Pen.ERASER_AREA), ERASER),
}
_COLOURS = {
    PenColor.GRAY: "#909090",
    PenColor.GRAY_OVERLAP: "#7d7d7d",
    PenColor.WHITE: "#ffffff",
    PenColor.YELLOW: "#fbf719",
    PenColor.YELLOW_2: "#f7e851",
    PenColor.GREEN: "#00ff00",
    PenColor.GREEN_2: "#a1d87d",
    PenColor.PINK: "#ffc0cb",
    PenColor.BLUE: "#4e69c9",
    PenColor.RED: "#b33e39",
    PenColor.CYAN: "#8bd0e5",
    PenColor.MAGENTA: "#b782cd",
}

log = logging.getLogger(__name__)
# rmscene warns of each field that it does not know, and names no file. We report what affects the ink.
logging.getLogger("rmscene").setLevel(logging.CRITICAL)


def read_scene(content: bytes, origin: str) -> Drawing:
    page = NotePage(origin, MM_PER_INCH / PIXELS_PER_INCH)
    tree = SceneTree()  # type: ignore[no-untyped-call]
    try:
        build_tree(tree, _blocks(content, page))
        anchors = _anchors(tree.root_text, page) if tree.root_text else {}
        items = list(_placed(tree.root, (0.0, 0.0), anchors, {tree.root.node_id}, is_visible=True))
    except InkError:
        raise
    except Exception as error:  # rmscene has no one class for bad input, and checks some with `assert`
        raise InkError(f"it is damaged ({str(error)[:100] or type(error).__name__})") from None
    for item, offset, is_visible in items:
        if isinstance(item, GlyphRange):
            page.left_out[HIGHLIGHTER] += 1
        elif item.tool in _NOT_PENS or not is_visible:
            page.left_out[_NOT_PENS.get(item.tool, "hidden stroke")] += 1
        elif item.points:
            page.add(
                np.add([(point.x, point.y) for point in item.points], offset),
                from_bytes(item.color_rgba) if item.color_rgba else from_hex(_COLOURS.get(item.color, "")),
                mean_width([point.width / WIDTH_STEPS_PER_PIXEL for point in item.points]),
            )
    if count := page.left_out["unreadable stroke"]:
        log.warning("%s: %d of its strokes are damaged, or too new for this rmscene", origin, count)
    return page.drawing()


def _blocks(content: bytes, page: NotePage) -> Iterator[Block]:
    strokes = 0
    for block in read_blocks(io.BytesIO(content)):
        strokes += isinstance(block, SceneLineItemBlock) and block.item.value is not None
        check_stroke_count(strokes)
        if isinstance(block, UnreadableBlock):
            is_stroke = block.get_block_type() == SceneLineItemBlock.BLOCK_TYPE
            page.left_out["unreadable stroke" if is_stroke else OTHER] += 1
        yield block


def _anchors(text: Text, page: NotePage) -> dict[CrdtId, float]:
    """The y of each character that ink may be anchored to."""
    items = text.items.sequence_items()
    length = sum(item.deleted_length + len(str(item.value)) for item in items)
    check_count(length, MAX_TYPED_CHARACTERS, "typed characters")
    paragraphs = TextDocument.from_scene_item(text).contents
    if any(str(paragraph).strip() for paragraph in paragraphs):
        page.left_out[TYPED_TEXT] += 1
    y = text.pos_y + _FIRST_PARAGRAPH_Y
    anchors = {_TEXT_TOP: y}
    for paragraph in paragraphs:
        characters = (character for span in paragraph.contents for character in span.i)
        anchors |= dict.fromkeys((paragraph.start_id, *characters), y)
        y += _OTHER_HEIGHTS.get(paragraph.style.value, _PARAGRAPH_HEIGHT)
    return anchors | {_TEXT_BOTTOM: y}


def _placed(
    group: Group,
    offset: tuple[float, float],
    anchors: dict[CrdtId, float],
    seen: set[CrdtId],
    *,
    is_visible: bool,
) -> Iterator[tuple[Line | GlyphRange, tuple[float, float], bool]]:
    """What the group holds, in order, each with its offset and whether it is shown. Layers are groups."""
    if group.anchor_id and group.anchor_origin_x:
        offset = offset[0] + group.anchor_origin_x.value, offset[1] + anchors.get(group.anchor_id.value, 0.0)
    is_visible = is_visible and group.visible.value
    for child in group.children.values():
        if isinstance(child, Line | GlyphRange):
            yield child, offset, is_visible
        elif isinstance(child, Group) and child.node_id not in seen:  # a damaged file may list one twice
            seen.add(child.node_id)
            yield from _placed(child, offset, anchors, seen, is_visible=is_visible)
