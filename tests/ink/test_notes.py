import gzip
import json
import math
import re
import struct
import sys
import zipfile

import pytest
import rmscene
from numpy.testing import assert_allclose
from rmscene import CrdtId, LwwValue
from rmscene.scene_items import Pen, PenColor

import sketchd
from ink.note_files import (
    excalidraw,
    freedraw,
    remarkable,
    remarkable_line,
    rnote,
    rnote_stroke,
    xournal,
    xournal_page,
    xournal_stroke,
    zipped,
)
from sketchd.errors import InkError
from sketchd.ink import streams
from sketchd.ink.notes import remarkable_scene, whole_json
from sketching import recognized

LINE = [[0, 0], [72, 144]]
XOPP = xournal(xournal_page(xournal_stroke(LINE)))
FILES = {
    "gzip.xopp": gzip.compress(XOPP),
    "zip.xopp": zipped(XOPP),
    "plain.xoj": XOPP,
    "a.rnote": gzip.compress(rnote([rnote_stroke(LINE)])),
    "a.rm": remarkable([remarkable_line(LINE)]),
    "a.excalidraw": excalidraw([freedraw(LINE)]),
}


@pytest.fixture
def pages(tmp_path):
    def save_and_read(name, content):
        (tmp_path / name).write_bytes(content)
        return list(sketchd.read(tmp_path / name))

    return save_and_read


def colours(page):
    return [style.colour for style in page.styles]


@pytest.mark.parametrize("name", FILES)
def test_a_format_is_known_without_its_suffix(read, name):
    assert read("notes", FILES[name]) == read(name, FILES[name]) != []


def test_a_folder_is_read_without_backups_or_other_packed_files(tmp_path, caplog):
    others = {
        "gzip.xopp~": FILES["gzip.xopp"],
        "a.zip": b"PK\3\4",
        "a.odt": zipped("<?xml version='1.0'?><a/>"),
    }
    others |= {"a.tgz": gzip.compress(bytes(1024)), "a.excalidrawlib": b'{\n"type": "excalidrawlib"}'}
    for name, content in (FILES | others).items():
        (tmp_path / name).write_bytes(content)
    assert [len(page.strokes) for page in sketchd.read(tmp_path)] == [1] * len(FILES)
    assert not caplog.messages


def test_xournal_pages_keep_their_numbers_and_name_what_is_not_ink(pages):
    others = [xournal_stroke(LINE, tool=tool) for tool in ("highlighter", "eraser", "highlighter")]
    others += [
        "<text>pasted\x0c</text>",
        "<image/>",
        "<teximage/>",
        "<timestamp/>",
        "<new/>",
        xournal_stroke([]),
    ]
    top = xournal_stroke([["7,2", 0], [0, 0]], color="blue", width="9 1.08 1.8 nan -1")
    full = xournal_page(xournal_stroke(LINE, color="#FF8000ff", width=0.72) + "".join(others), top)
    empty, page = pages("a.xopp", xournal(xournal_page(background='type="pdf" pageno="1"'), full))
    assert (empty.strokes, empty.left_out) == ([], {"PDF background": 1})
    assert page.is_in_mm
    assert page.origin.endswith("a.xopp, page 2")
    assert_allclose([stroke.xy for stroke in page.strokes], [[[0, 0], [25.4, 50.8]], [[2.54, 0], [0, 0]]])
    assert colours(page) == ["#ff8000", "#3333cc"]
    assert_allclose([style.width for style in page.styles], [0.254, 0.508])
    nouns = "eraser stroke", "typed text block", "image", "LaTeX formula", "other object"
    assert page.left_out == {"highlighter stroke": 2} | dict.fromkeys(nouns, 1)


@pytest.mark.parametrize("version", ["0.6.0", "0.13.1"])
def test_rnote_is_in_the_order_of_drawing_and_in_millimetres(pages, version):
    document = {"format": {"dpi": 254.0}, "background": {"color": {"r": 0.1, "g": 0.1, "b": 0.1, "a": 1}}}
    white, red = ({"r": 1, "g": other, "b": other, "a": 1} for other in (1, 0))
    objects = [
        rnote_stroke([[10, 20]], stroke_color=white, pressure_curve="sqrt"),
        None,
        rnote_stroke([[30, 40]], stroke_color=red),
        rnote_stroke(LINE),
        {"shapestroke": {}},
        {"bitmapimage": {}},
    ]
    orders = [{"t": 9, "layer": {"user_layer": 0}}, {"t": 1}, {"t": 5.0}, {"t": 6, "layer": "highlighter"}]
    (page,) = pages(
        "a.rnote", rnote(objects, orders, version, document if "6" in version else {"config": document})
    )
    assert_allclose([stroke.xy for stroke in page.strokes], [[[3, 4]], [[1, 2]]])
    assert_allclose([style.width for style in page.styles], [0.05, 0.1])
    assert colours(page) == ["#ff0000", "#000000"]  # white ink would not show without its dark page
    assert page.left_out == {"highlighter stroke": 1, "tool-drawn shape": 1, "image": 1}


def test_rnote_curves_are_followed(pages):
    parabola = {"quadbezto": {"cp": [2, 0], "end": {"pos": [4, 16]}}}
    cubic = {"cubbezto": {"cp1": [4 / 3, 0], "cp2": [8 / 3, 0], "end": {"pos": [4, 64]}}}
    strokes = [rnote_stroke([[0, 0]], [curve]) for curve in (parabola, cubic)]
    (page,) = pages("a.rnote", rnote(strokes, document={"format": {"dpi": 25.4}}))
    assert_allclose([each.xy for each in page.strokes], [[[x, x**n] for x in range(5)] for n in (2, 3)])


def test_excalidraw_strokes_are_turned_clockwise_about_their_middle(pages):
    turned = freedraw([[0, 0], [-4, 0], [-4, 2]], x=100, y=50, angle=math.pi / 2, strokeColor="#F00")
    others = [freedraw(LINE, isDeleted=True), freedraw([]), {"type": "arrow"}, {"type": "text"}]
    content = json.loads(excalidraw([turned, *others], version=2.0))
    (page,) = pages("a.excalidraw", json.dumps(content, sort_keys=True).encode("utf-8-sig"))
    assert_allclose([stroke.xy for stroke in page.strokes], [[[99, 53], [99, 49], [97, 49]]])
    assert (page.is_in_mm, colours(page)) == (False, ["#ff0000"])
    assert page.left_out == {"tool-drawn shape": 1, "typed text block": 1}


def test_remarkable_gives_only_pens_in_millimetres(pages):
    others = [remarkable_line(LINE, tool) for tool in (Pen.HIGHLIGHTER_2, Pen.SHADER, Pen.ERASER)]
    lines = [remarkable_line([[-226, 452]], colour=PenColor.BLUE), None, *others, remarkable_line([[0, 0]])]
    (page,) = pages("a.rm", remarkable(lines))
    assert_allclose([stroke.xy for stroke in page.strokes], [[[-25.4, 50.8]], [[0, 0]]])
    assert colours(page) == ["#4e69c9", "#000000"]
    assert page.left_out == {"highlighter stroke": 2, "eraser stroke": 1}


def test_remarkable_ink_moves_with_the_paragraph_that_it_is_anchored_to(pages):
    def place(character):
        anchor = {"anchor_id": CrdtId(1, 16 + character), "anchor_origin_x": -226.0}
        anchor |= {"anchor_type": 2, "anchor_threshold": 0.0}
        layer = {key: LwwValue(CrdtId(0, 0), value) for key, value in anchor.items()}
        (page,) = pages("a.rm", remarkable([remarkable_line([[0, 0]])], "ab\ncd", **layer))
        assert page.left_out == {"typed text block": 1}
        return page.strokes[0].xy[0] / 25.4 * 226

    assert_allclose([place(0), place(1), place(3)], [[-226, 146], [-226, 146], [-226, 216]])


def test_remarkable_counts_hidden_and_unreadable_strokes(pages, caplog):
    lines = [remarkable_line(LINE), remarkable_line(LINE, tool=99)]
    (page,) = pages("a.rm", remarkable(lines, visible=LwwValue(CrdtId(0, 0), False)))
    assert page.left_out == {"hidden stroke": 1, "unreadable stroke": 1}
    assert [message.split("a.rm: ")[1] for message in caplog.messages] == [
        "1 of its strokes are damaged, or too new for this rmscene",
        "it holds no pen stroke",
    ]


def test_remarkable_without_its_extra_says_what_to_install(pages, monkeypatch):
    monkeypatch.delitem(sys.modules, remarkable_scene.__name__)
    monkeypatch.setitem(sys.modules, rmscene.scene_items.__name__, None)
    with pytest.raises(InkError, match=r"a\.rm: .* needs rmscene; .* '\.\[remarkable\]'"):
        pages("a.rm", FILES["a.rm"])


REFUSED = [
    ("a.xopp", xournal(version=6), "version '6' of Xournal++"),
    ("a.rnote", gzip.compress(b'{"data": {}, "version": "0.5.7"}'), "from Rnote '0.5.7'"),
    ("a.rnote", rnote([], version="1.6.0"), "from Rnote '1.6.0'"),
    ("a.rnote", rnote([{"brushstroke": {}}], version="0.99.0"), "cannot be read as a file of Rnote 0.99.0"),
    ("a.rnote", "RNOTE-ΦΛ".encode() + struct.pack("<H3Q", 1, 0, 15, 2), "binary format of Rnote 0.15.2"),
    ("a.rm", b"reMarkable .lines file, version=5          \0\0", "version 5 of reMarkable"),
    ("a.excalidraw", excalidraw([], version=3), "version 3 of Excalidraw"),
    ("a.xopp", xournal(xournal_page("<stroke>1 2 3</stroke>")), "a.xopp:7: a stroke has an x with no y"),
    ("a.xopp", xournal(xournal_page("<stroke>1 nan</stroke>")), "a.xopp:7: a coordinate is not a number"),
    ("a.xopp", gzip.compress(b'<!DOCTYPE xournal [<!ENTITY a "b">]><xournal/>'), "declares XML entities"),
    ("a.xopp", zipped(XOPP, method=zipfile.ZIP_BZIP2), "another method than deflate"),
    ("a.xopp", zipped(XOPP)[:-30], "damaged or cut short"),
    ("a.xopp", zipped(XOPP, {"é": ""}).replace("é".encode(), b"\xff\xff", 1), "encrypted, damaged"),
    ("a.rm", FILES["a.rm"][:43] + bytes(8 * 200_001), "at most 200,000 objects"),
    ("a.rm", FILES["a.rm"][:-3], "cut short"),
    ("a.excalidraw", FILES["a.excalidraw"][:-3], "truncated"),
    ("a.rmdoc", zipped(XOPP).replace(b"content.xml", b"page0001.rm"), "if it holds ink, unpack it"),
    ("a.xopp", zipped(XOPP, {"attachments/a": bytes(2_000_000)}), "zip bomb"),
    ("a.xopp", gzip.compress(b"<xournal>" + b" " * 2_000_000), "gzip bomb"),
    ("a.rnote", gzip.compress(b"{" + b" " * 2_000_000), "gzip bomb"),
    ("a.excalidraw", b"{" + b" " * 600_000, "more than 500,000 bytes"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED, ids=[cause for *_, cause in REFUSED])
def test_what_cannot_be_read_is_refused_with_its_cause(pages, monkeypatch, name, content, cause):
    monkeypatch.setattr(streams, "MAX_DENSE_BYTES", 100_000)
    monkeypatch.setattr(whole_json, "MAX_JSON_BYTES", 500_000)
    with pytest.raises(InkError, match=re.escape(cause)):
        pages(name, content)


def test_recognize_gives_a_line_for_each_page_even_an_empty_one(tmp_path):
    box = xournal_stroke([[10, 10], [90, 11], [91, 60], [11, 61], [10, 12]])
    (path := tmp_path / "a.xopp").write_bytes(gzip.compress(xournal(xournal_page(), xournal_page(box))))
    assert [[symbol["label"] for symbol in page] for page in recognized(path)] == [[], ["rectangle"]]


def test_real_files_have_the_strokes_that_their_sources_list(data_dir):
    folder = data_dir / "formats/notes"
    listed = re.findall(
        r"^(\S+)\n(?:  .*\n)*?  pen strokes per page: (\[.*?\])", (folder / "SOURCES.txt").read_text(), re.M
    )
    assert len(listed) >= 9
    for name, counts in listed:
        assert [len(page.strokes) for page in sketchd.read(folder / name)] == json.loads(counts), name
