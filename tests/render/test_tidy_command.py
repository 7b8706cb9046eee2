"""`sketchd tidy`, run in this process so that the model is loaded quickly."""

import gzip
import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from typer.testing import CliRunner

from ink.note_files import excalidraw, freedraw, xournal, xournal_page, xournal_stroke
from sketchd.cli import app
from sketchd.errors import SketchdError
from sketching import oval, polyline, write_ink
from view.needs import need

BOX = polyline(10 + 10j, 60 + 11j, 61 + 40j, 9 + 41j, 10 + 11j)
RING, LINE = oval(16, 16, centre=120 + 27j), polyline(65 + 25j, 100 + 26j)
PAGE = [BOX, RING, LINE]
IMAGE = '<image left="20" top="100" right="60" bottom="140">AAAA</image>'


@pytest.fixture(autouse=True)
def _no_fetched_text_model(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def tidy(source, out, *options):
    return CliRunner().invoke(app, ["tidy", str(source), "--out", str(out), *options], catch_exceptions=False)


def notes(path, *colours, extra=""):
    strokes = (
        xournal_stroke(each.xy, color=colour, width="2.5") for each, colour in zip(PAGE, colours, strict=True)
    )
    path.write_bytes(gzip.compress(xournal(xournal_page("".join(strokes), extra))))
    return path


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("suffix", "start"),
    [
        (".drawio", "<mxfile"),
        (".excalidraw", '{"type":"excalidraw"'),
        (".mmd", "flowchart LR"),
        (".SVG", "<svg"),
        (".dot", "digraph"),
    ],
)
def test_the_suffix_chooses_the_format(tmp_path, suffix, start):
    result = tidy(write_ink(tmp_path / "ink.ndjson", [PAGE]), out := tmp_path / f"out{suffix}")
    assert (result.stdout, result.stderr) == (f"{out}\n", "")
    assert out.read_text().startswith(start)


def test_tidying_can_be_turned_off(tmp_path):
    source, out, places = write_ink(tmp_path / "ink.ndjson", [PAGE]), tmp_path / "out.drawio", []
    for options in [], ["--no-tidy"]:
        tidy(source, out, *options)
        [edge] = ElementTree.parse(out).iterfind(".//mxCell[@source][@target]")
        places.append(float(edge.get("style").split("exitX=")[1].split(";")[0]))
    assert places == pytest.approx([1, 1.09], abs=0.02)


def test_several_pages_give_one_drawio_file_or_numbered_files(tmp_path):
    source = write_ink(tmp_path / "ink.ndjson", [PAGE, [RING]])
    tidy(source, tmp_path / "out.drawio"), tidy(source, tmp_path / "out.mmd")
    assert names_in(tmp_path) == ["ink.ndjson", "out-1.mmd", "out-2.mmd", "out.drawio"]
    pages = ElementTree.parse(tmp_path / "out.drawio").getroot()
    assert [len(page.findall(".//mxCell[@vertex]")) for page in pages] == [2, 1]


def test_colours_are_kept_and_what_else_the_input_held_is_named(tmp_path):
    source = notes(tmp_path / "in.xopp", "#ff0000ff", "#000000ff", "#0000ffff", extra=IMAGE)
    result = tidy(source, out := tmp_path / "out.excalidraw")
    assert result.stderr == "Left out 1 image of the input.\n"
    colours = {each["type"]: each["strokeColor"] for each in json.loads(out.read_text())["elements"]}
    assert colours == {"rectangle": "#ff0000", "ellipse": "#1e1e1e", "arrow": "#0000ff"}


def test_white_ink_from_dark_paper_does_not_vanish(tmp_path):
    tidy(notes(tmp_path / "in.xopp", *["#ffffffff"] * 3), out := tmp_path / "out.svg")
    assert "#ffffff" not in out.read_text()


def test_a_xopp_is_cleaned_in_place(tmp_path):
    source = notes(tmp_path / "in.xopp", "#ff0000ff", "#000000ff", "#0000ffff", extra=IMAGE)
    out = tmp_path / "out.xopp"
    assert tidy(source, out).stderr == ""
    content = gzip.decompress(out.read_bytes()).decode()
    assert IMAGE in content
    strokes = list(ElementTree.fromstring(content).iter("stroke"))
    assert [(each.get("color"), each.get("width")) for each in strokes[::2]] == [
        ("#ff0000ff", "2.5"),
        ("#0000ffff", "2.5"),
    ]
    box, ring, line = (np.array(each.text.split(), dtype=float).view(complex) for each in strokes)
    assert box == pytest.approx([10 + 10.5j, 60.5 + 10.5j, 60.5 + 40.5j, 10 + 40.5j, 10 + 10.5j], abs=1)
    assert np.abs(ring - (120 + 27j)) == pytest.approx(16, abs=0.1)
    assert [line[0].real, abs(line[-1] - (120 + 27j))] == pytest.approx([box[1].real, 16], abs=0.1)


def test_xournalpp_opens_the_cleaned_file(tmp_path):
    need(shutil.which("xournalpp"), "Xournal++")
    tidy(notes(tmp_path / "in.xopp", "#ff0000ff", "#000000ff", "#0000ffff"), out := tmp_path / "out.xopp")
    command = ["xournalpp", out, "--create-img", picture := tmp_path / "page.svg"]
    subprocess.run(command, check=True, timeout=60, env={"PATH": os.environ["PATH"], "HOME": str(tmp_path)})
    [red] = (
        each
        for each in ElementTree.parse(picture).iter()
        if "rgb(100%,0%,0%)" in str(each.attrib).replace(" ", "")
    )
    assert red.get("d").count("L") <= 4


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("suffix", [".excalidraw", ".xopp"])
def test_the_input_is_never_overwritten(tmp_path, link, suffix):
    (source := tmp_path / f"in{suffix}").write_bytes(content := excalidraw([freedraw(BOX.xy.tolist())]))
    out = tmp_path / f"out{suffix}" if link else source
    if link:
        link(source, out)
    with pytest.raises(SketchdError, match="that is the input"):
        tidy(source, out)
    assert source.read_bytes() == content


def test_a_numbered_file_is_not_the_input_either(tmp_path):
    source = write_ink(tmp_path / "out-2.svg", [PAGE, PAGE])
    with pytest.raises(SketchdError, match=r"out-2\.svg: that is the input"):
        tidy(source, tmp_path / "out.svg")
    assert names_in(tmp_path) == ["out-2.svg"]


def test_nothing_in_a_folder_of_input_is_overwritten(tmp_path):
    (inside := tmp_path / "a.excalidraw").write_bytes(excalidraw([freedraw(BOX.xy.tolist())]))
    with pytest.raises(SketchdError, match="input is a folder"):
        tidy(tmp_path, inside)


@pytest.mark.parametrize("suffix", [".drawio", ".svg"])
def test_a_failure_on_a_later_page_writes_nothing(tmp_path, suffix):
    with write_ink(source := tmp_path / "ink.ndjson", [PAGE, PAGE]).open("a") as file:
        file.write("{broken\n")
    (out := tmp_path / f"out{suffix}").write_text("older")
    with pytest.raises(SketchdError, match=r"ink\.ndjson:3"):
        tidy(source, out)
    assert (names_in(tmp_path), out.read_text()) == (["ink.ndjson", out.name], "older")


def test_the_diagram_is_as_private_as_its_ink(tmp_path):
    (source := write_ink(tmp_path / "ink.ndjson", [PAGE])).chmod(0o600)
    tidy(source, out := tmp_path / "out.svg")
    assert out.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "cause"),
    [("out.pdf", "one of .drawio"), ("none/out.svg", "no folder"), ("out.xopp", "only from one .xopp")],
)
def test_a_wrong_output_is_refused_with_its_cause(tmp_path, name, cause):
    with pytest.raises(SketchdError, match=cause):
        tidy(write_ink(tmp_path / "ink.ndjson", [PAGE]), tmp_path / name)
