import base64
import gzip
import io
import os
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread, imsave
from numpy.testing import assert_allclose

import sketchd
from ink.note_files import xournal, xournal_page, xournal_stroke, zipped
from sketchd.errors import InkError
from sketchd.ink.notes.xournal.writing import Replacement, write_xopp
from view.needs import need

MM = 25.4 / 72
SQUARE = np.array([[20, 20], [60, 20], [60, 60], [20, 60], [20, 20]])
SCRAWL = [[100, 20], [130, 25], [130, 60]]
CLEAN = Replacement([0], [SQUARE * MM])
RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def picture(colour, kind="png"):
    file = io.BytesIO()
    if kind == "pdf":
        Figure((2, 2), facecolor=colour).savefig(file, format="pdf")
    else:
        imsave(file, np.full((4, 4, 3), colour, dtype=float))
    return file.getvalue()


def rewritten(tmp_path, content, pages):
    (tmp_path / "in.xopp").write_bytes(gzip.compress(content))
    write_xopp(tmp_path / "in.xopp", tmp_path / "out.xopp", pages)
    return gzip.decompress((tmp_path / "out.xopp").read_bytes())


def test_only_the_replaced_strokes_change(tmp_path):
    old = xournal_stroke(SCRAWL, color="#ff0000ff")
    kept = xournal_stroke(SCRAWL, width="2 1.5 0.5", ts="0ll", fn="", newKey="é")
    before = xournal_stroke(SCRAWL, tool="highlighter") + "<text>é &amp;\r\n\x0c</text><!-- note -->"
    content = xournal(xournal_page(), xournal_page(kept, before + old + kept), xournal_page(kept))
    new = xournal_stroke(SQUARE, color="#ff0000ff")
    pages = [[], [Replacement([1], [SQUARE * MM])]]
    assert rewritten(tmp_path, content, pages) == content.replace(old.encode(), new.encode())


def test_a_shape_takes_its_longest_strokes_looks_and_its_first_strokes_audio(tmp_path):
    first = xournal_stroke([[0, 0], [1, 1]], color="blue", ts=1500, fn="é&amp;.ogg")
    longest = xournal_stroke(SCRAWL, color="blue", width="3 1 2", fill=128, capStyle="butt", ts=9, fn="b.ogg")
    shape = Replacement([0, 1], [SQUARE[:2] * MM, SQUARE * MM], dashed=True)
    root = ElementTree.fromstring(rewritten(tmp_path, xournal(xournal_page("", first + longest)), [[shape]]))
    shared = {"tool": "pen", "color": "blue", "capStyle": "butt", "ts": "1500", "fn": "é&.ogg"}
    assert [[stroke.attrib for stroke in layer] for layer in root.iter("layer")] == [
        [],
        [
            shared | {"width": "3 1.5", "style": "dash"},
            shared | {"width": "3 1.5 1.5 1.5 1.5", "fill": "128"},
        ],
    ]


@pytest.mark.parametrize(
    "layers",
    [
        [xournal_stroke(SCRAWL) + xournal_stroke(SCRAWL, color="red")],
        [xournal_stroke(SCRAWL), xournal_stroke(SCRAWL)],
        [xournal_stroke(SCRAWL) + xournal_stroke([[0, 0], [130, 0]])],
    ],
    ids=["two colours", "two layers", "a ruled line"],
)
def test_ink_that_one_clean_line_would_misrepresent_stays(tmp_path, layers):
    content = xournal(xournal_page(*layers))
    assert rewritten(tmp_path, content, [[Replacement([0, 1], [SQUARE[:2]])]]) == content


def test_a_zip_keeps_its_other_members(tmp_path):
    content = xournal(xournal_page(xournal_stroke(SCRAWL)))
    (tmp_path / "in.xopp").write_bytes(zipped(content, {"attachments/é.ogg": "sound", "thumbnails/": ""}))
    write_xopp(tmp_path / "in.xopp", tmp_path / "out.xopp", [[CLEAN]])
    with zipfile.ZipFile(tmp_path / "in.xopp") as old, zipfile.ZipFile(tmp_path / "out.xopp") as new:
        assert new.namelist() == old.namelist()
        assert [name for name in old.namelist() if new.read(name) != old.read(name)] == ["content.xml"]


def test_the_input_is_never_overwritten_and_a_failure_leaves_nothing(tmp_path):
    (source := tmp_path / "in.xopp").write_bytes(content := xournal(xournal_page(xournal_stroke(SCRAWL))))
    (tmp_path / "link.xopp").symlink_to(source)
    (tmp_path / "ink.ndjson").write_text('{"drawing": []}')
    (tmp_path / "cut.xopp").write_bytes(content[:-5])
    (tmp_path / "crc.xopp").write_bytes(
        zipped(content, {"a": "sound"}, zipfile.ZIP_STORED).replace(b"sound", b"noise")
    )
    files = set(tmp_path.iterdir())
    for name, out, cause in [
        ("in.xopp", "in.xopp", "never overwritten"),
        ("in.xopp", "link.xopp", "never overwritten"),
        ("in.xopp", "absent/out.xopp", "No such file"),
        ("ink.ndjson", "out.xopp", "only from one .xopp"),
        ("cut.xopp", "out.xopp", "cut short"),
        ("crc.xopp", "out.xopp", "crc.xopp: Bad CRC"),
    ]:
        with pytest.raises(InkError, match=cause):
            write_xopp(tmp_path / name, tmp_path / out, [[CLEAN]])
    assert (source.read_bytes(), set(tmp_path.iterdir())) == (content, files)


def test_the_copy_is_as_private_as_the_original(tmp_path):
    (tmp_path / "in.xopp").touch(0o600)
    rewritten(tmp_path, xournal(xournal_page()), [])
    assert (tmp_path / "out.xopp").stat().st_mode & 0o777 == 0o600


def test_an_attachment_that_is_missing_or_in_another_folder_is_named_and_not_copied(tmp_path, caplog):
    (tmp_path / "in.xopp.d").mkdir()
    (tmp_path / "other").write_text("private")
    backgrounds = (f'type="pixmap" domain="attach" filename="{name}"' for name in ("bg.png", "d/../other"))
    rewritten(tmp_path, xournal(*(xournal_page(background=each) for each in backgrounds)), [])
    assert ["is missing" in message for message in caplog.messages] == [True, True]
    assert [path.name for path in tmp_path.glob("out*")] == ["out.xopp"]


@pytest.mark.parametrize(
    ("kind", "domain", "is_zipped"),
    [("pdf", "absolute", False), ("pdf", "attach", False), ("png", "attach", False), ("pdf", "attach", True)],
)
def test_xournalpp_shows_the_copy_whole_in_another_folder(tmp_path, kind, domain, is_zipped):
    need(shutil.which("xournalpp"), "Xournal++")
    (source := tmp_path / "notes/in.xopp").parent.mkdir()
    (out := tmp_path / "tidy/deeper/out.xopp").parent.mkdir(parents=True)
    name, paper = f"bg.{kind}", picture(GREEN, kind)
    background = f'type="{kind.replace("png", "pixmap")}" domain="{domain}" filename="{name}" pageno="1"'
    inside = base64.b64encode(picture(BLUE)).decode()
    image = f'<image left="20" top="100" right="60" bottom="140">{inside}</image>'
    scrawl = xournal_stroke(SCRAWL, color="#ff0000ff", width="20 4 4")
    content = xournal(xournal_page(scrawl, image, background=background))
    if is_zipped:
        source.write_bytes(zipped(content, {name: paper}))
    else:
        source.write_bytes(gzip.compress(content))
        source.with_name(f"in.xopp.{name}" if domain == "attach" else name).write_bytes(paper)

    write_xopp(source, out, [[CLEAN]])

    command = ["xournalpp", out, "--create-img", tmp_path / "page.png", "--export-png-dpi", "72"]
    subprocess.run(command, check=True, timeout=60, env={"PATH": os.environ["PATH"], "HOME": str(tmp_path)})
    pixels = imread(tmp_path / "page.png")[..., :3]
    seen = {(40, 20): RED, (40, 25): GREEN, (130, 40): GREEN, (40, 120): BLUE}
    assert_allclose([pixels[y, x] for x, y in seen], list(seen.values()), atol=0.02)


def test_real_files_are_copied_exactly_or_with_only_the_named_stroke_changed(data_dir, tmp_path):
    sources = sorted((data_dir / "formats/notes").glob("xournal*"))
    assert sources
    for source in sources:
        write_xopp(source, out := tmp_path / "out.xopp", [])
        assert gzip.decompress(out.read_bytes()) == gzip.decompress(source.read_bytes())
        write_xopp(source, out, [[Replacement([3], [SQUARE])]] * 3)
        for old, new in zip(sketchd.read(source), sketchd.read(out), strict=True):
            expected = [SQUARE if index == 3 else stroke.xy for index, stroke in enumerate(old.strokes)]
            assert_allclose(np.vstack([stroke.xy for stroke in new.strokes]), np.vstack(expected), atol=1e-4)
            assert new.left_out == old.left_out
