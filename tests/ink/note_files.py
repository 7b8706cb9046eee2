"""Synthetic files of each note app, built from lists of [x, y] in the app's own unit."""

import io
import json
import uuid
import zipfile

import rmscene
from rmscene import CrdtId, scene_items
from rmscene.crdt_sequence import CrdtSequenceItem

NO_ID, LAYER = CrdtId(0, 0), CrdtId(0, 11)


def xournal_stroke(points, **attributes):
    attributes = {"tool": "pen", "color": "#000000ff", "width": "1.41"} | attributes
    listed = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f"<stroke {listed}>{' '.join(f'{x} {y}' for x, y in points)}</stroke>\n"


def xournal_page(*layers, background='type="solid" color="#ffffffff" style="plain"'):
    inside = "".join(f"<layer>\n{layer}</layer>\n" for layer in layers)
    return f'<page width="144" height="144">\n<background {background}/>\n{inside}</page>\n'


def xournal(*pages, version=4):
    head = f'<?xml version="1.0" standalone="no"?>\n<xournal creator="a test" fileversion="{version}">\n'
    return f"{head}<title>Notes</title>\n{''.join(pages)}</xournal>\n".encode()


def zipped(content, others=None, method=zipfile.ZIP_DEFLATED):
    members = {"mimetype": "application/xournal++\n", "META-INF/version": "current=4\nmin=1\n"}
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in (members | {"content.xml": content} | (others or {})).items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return file.getvalue()


def rnote_stroke(points, segments=(), **style):
    start, *rest = ({"pos": point, "pressure": 0.25} for point in points)
    path = {"start": start, "segments": [*({"lineto": {"end": end}} for end in rest), *segments]}
    return {"brushstroke": {"path": path, "style": {"smooth": {"stroke_width": 2.0} | style}}}


def rnote(objects, orders=None, version="0.9.4", document=None):
    orders = orders or [{"t": t, "layer": {"user_layer": 0}} for t in range(len(objects))]
    snapshot = {
        "document": document or {"format": {"dpi": 96.0}},
        "stroke_components": [{"value": each, "version": 1} for each in (None, *objects)],
        "chrono_components": [{"value": each, "version": 1} for each in (None, *orders)],
    }
    return json.dumps({"version": version, "data": {"engine_snapshot": snapshot}}).encode()


def freedraw(points, **keys):
    return {"type": "freedraw", "x": 0, "y": 0, "angle": 0, "strokeWidth": 2, "points": points} | keys


def excalidraw(elements, **keys):
    return json.dumps({"type": "excalidraw", "version": 2, "elements": elements} | keys, indent=2).encode()


def remarkable_line(points, tool=scene_items.Pen.FINELINER_2, colour=scene_items.PenColor.BLACK):
    return scene_items.Line(colour, tool, [scene_items.Point(x, y, 0, 0, 8, 100) for x, y in points], 1, 0)


def remarkable(lines, text="", **layer):
    """The lines are stored last first, so that only their links give the order. None is an erased one."""
    blocks = list(rmscene.simple_text_document(text, uuid.UUID(int=1)))
    blocks.append(rmscene.TreeNodeBlock(scene_items.Group(LAYER, **layer)))
    for index, line in reversed(list(enumerate(lines))):
        item = CrdtSequenceItem(CrdtId(2, 10**6 - index), CrdtId(2, 10**6 + 1 - index), NO_ID, 0, line)
        blocks.append(rmscene.SceneLineItemBlock(LAYER, item))
    rmscene.write_blocks(file := io.BytesIO(), blocks)
    return file.getvalue()
