"""SVG files as editors and icon sets save them, and models trained on nothing else."""

import numpy as np
import pytest

from sketchd.cli.training import train
from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing
from sketchd_training.outlines.document import MAX_BYTES
from sketchd_training.outlines.drawings import training_drawings
from sketchd_training.outlines.svg import read_outline
from sketchd_training.synthesis.curves import bounds, evenly
from sketchd_training.synthesis.shapes import draw_shape
from sketching import box, oval, polyline, recognized, refusal, write_ink

PEN = 'fill="none" stroke="currentColor"'
ELL = f'<path d="M4 4V20H12" {PEN}/>'
ELL_POINTS = [0, 2j, 1 + 2j]
SQUARE_POINTS = [0, 1, 1 + 1j, 1j, 0]


def svg(body, attributes='viewBox="0 0 24 24"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>"


def saved(folder, text, name="symbol.svg"):
    (folder / name).write_text(text)
    return folder / name


def assert_traces(outline, *expected, within=0.01):
    """The same number of strokes, and the same ink but for place and size."""
    assert len(outline) == len(expected)
    clouds = []
    for paths in outline, [np.array(path, complex) for path in expected]:
        centre, extent = bounds(paths)
        clouds.append(np.concatenate([(evenly(path, 500) - centre) / abs(extent) for path in paths]))
    gaps = np.abs(clouds[0][:, None] - clouds[1])
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < within


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<rect x="2" y="2" width="9" height="9"/>', [SQUARE_POINTS]),
        ('<circle cx="9" cy="9" r="5"/>', [np.exp(1j * np.linspace(0, 2 * np.pi, 99))]),
        ('<path d="M2 9a5 5 0 0 1 10 0"/>', [np.exp(-1j * np.linspace(0, np.pi, 99))]),
        ('<polygon points="2,2 8,2 2,8"/>', [[0, 1, 1j, 0]]),
        ('<line x2="9" y2="9"/><polyline points="9,0 0,9"/>', [[0, 1 + 1j], [1, 1j]]),
        ('<path d="M0 0h9M9 9V0M9 9H0M0 0v9"/>', [SQUARE_POINTS]),
        ('<g transform="rotate(90)"><path transform="scale(2 1)" d="M0 0h4v4"/></g>', [[0, 2j, 2j - 1]]),
        (
            '<defs><path id="a" d="M0 0h4"/></defs><use href="#a"/><use xlink:href="#a" y="4"/>',
            [[0, 1], [1j, 1 + 1j]],
        ),
        ('<symbol id="a"><path d="M4 4V20H12"/></symbol><use href="#a" x="5"/>', [ELL_POINTS]),
    ],
)
def test_shapes_groups_and_transforms(tmp_path, body, expected):
    assert_traces(read_outline(saved(tmp_path, svg(body, f'viewBox="0 0 24 24" {PEN}'))), *expected)


@pytest.mark.parametrize(
    "unseen",
    [
        '<path d="M0 0h24v24H0z" fill="none"/>',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<path d="M0 0h24v24H0z" fill="navy"/>',
        '<g style="display:none"><circle r="5"/></g>',
        '<g opacity="0"><circle r="5" opacity="1"/></g>',
        '<circle r="5" visibility="hidden"/>',
        '<circle r="5" style="fill-opacity:0;stroke:red;stroke-width:0"/>',
        '<circle r="5" class="guide"/><style>.guide{fill:none}</style>',
        '<clipPath id="c"><circle r="5"/></clipPath><mask><circle r="6"/></mask>',
        '<marker><circle r="7"/></marker>',
        '<text x="1" y="9">a note</text><image width="9" height="9" href="photo.png"/><path/>',
    ],
)
def test_backgrounds_and_invisible_elements_are_ignored(tmp_path, unseen):
    assert_traces(read_outline(saved(tmp_path, svg(unseen + ELL))), ELL_POINTS)


@pytest.mark.parametrize("size", ['width="1em" height="1em"', 'width="100%"', 'width="48" height="9mm"'])
def test_the_size_at_which_an_icon_is_shown_does_not_matter(tmp_path, size):
    text = svg('<rect width="24" height="24" fill="white"/>' + ELL, f'{size} viewBox="0 0 24 24"')
    assert_traces(read_outline(saved(tmp_path, text)), ELL_POINTS)


def test_an_inkscape_file_with_an_arrow_marker(tmp_path):
    text = """<?xml version="1.0" encoding="UTF-8" standalone="no"?>
    <svg width="210mm" height="297mm" viewBox="0 0 210 297" xmlns="http://www.w3.org/2000/svg"
       xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
       xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd">
      <sodipodi:namedview pagecolor="#ffffff"><inkscape:grid type="xygrid"/></sodipodi:namedview>
      <defs>
        <marker id="Arrow1" orient="auto"><path d="M 5,0 -3,5 V -5 Z" style="fill:context-stroke"/></marker>
      </defs>
      <g inkscape:groupmode="layer" transform="translate(-8,3)">
        <rect width="210" height="297" x="8" y="-3" style="fill:#ffffff;stroke:none"/>
        <path style="fill:none;stroke:#000000;stroke-width:0.264583px;marker-end:url(#Arrow1)"
           d="m 30,50 h 100"/>
      </g>
    </svg>"""
    assert_traces(read_outline(saved(tmp_path, text)), [0, 100], [82.5 + 9.6j, 100, 82.5 - 9.6j])


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ('d="M2 2h20v20H2zM4 4v16h16V4z"', [SQUARE_POINTS]),
        ('d="M2 2h20v20H2zM4 4h16v16H4z" fill-rule="evenodd"', [SQUARE_POINTS]),
        ('d="M19 13h-6v6h-2v-6H5v-2h6V5h2v6h6z"', [[-1, 1], [-1j, 1j]]),
        ('d="M2 2h20L2 22z"', [[0, 1, 1j, 0]]),
    ],
)
def test_thin_fills_are_drawn_by_their_middle_and_solid_ones_by_their_edge(tmp_path, path, expected):
    assert_traces(read_outline(saved(tmp_path, svg(f"<path {path}/>"))), *expected, within=0.025)


ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
COPIES = "".join(f'<g id="g{level + 1}">' + f'<use href="#g{level}"/>' * 10 + "</g>" for level in range(9))
BAD_FILES = {
    "is empty": "",
    "not well-formed": svg(ELL)[:-9],
    "not SVG": "<html/>",
    "convert any text": svg("<text>A</text>"),
    "no visible": svg(f'<path d="M3 3h0" {PEN}/>'),
    "not valid": svg('<path d="M1 1 L2 2 C banana"/>'),
    "a coordinate": svg(f'<path d="M0 0L1e300 5" {PEN}/>'),
    "larger than": svg(" " * MAX_BYTES),
    "entities": f'<!DOCTYPE svg [<!ENTITY e0 "ha">{ENTITIES}]>' + svg("<title>&e9;</title>"),
    "too detailed": svg(f'<g id="g0">{ELL}</g>{COPIES}'),
    "use themselves": svg('<g id="a"><use href="#a"/></g>'),
    "takes 30 strokes": svg("".join(f'<path d="M{x} 0v20" {PEN}/>' for x in range(30))),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_named_with_its_fault(tmp_path, cause):
    path = saved(tmp_path, BAD_FILES[cause])
    with pytest.raises(InkError) as caught:
        read_outline(path)
    name, _, fault = str(caught.value).partition(": ")
    assert name == str(path)
    assert cause in fault


def test_the_command_refuses_a_missing_file_in_one_line(tmp_path):
    assert "gone.svg: cannot read it" in refusal("train", tmp_path / "gone.svg", "--out", tmp_path / "model")


def test_the_seed_decides_the_drawings(tmp_path):
    path = saved(tmp_path, svg(ELL), "ell.SVG")
    first, again, other = (next(training_drawings([path], seed)) for seed in (1, 1, 2))
    assert first.word == "ell"
    assert first.strokes[0].points() == again.strokes[0].points() != other.strokes[0].points()


def test_a_folder_gives_its_outlines_as_well_as_its_ink(tmp_path):
    (tmp_path / "more").mkdir()
    saved(tmp_path / "more", svg(ELL), "ell.SVG")
    saved(tmp_path, "Ours to use.", "LICENSE")
    write_ink(tmp_path / "ink.ndjson", [Drawing([oval()], "oval")])
    assert {drawing.word for drawing in training_drawings([tmp_path])} == {"ell", "oval"}
    saved(tmp_path, svg(""), "blank.svg")
    with pytest.raises(InkError, match=r"blank\.svg: it has no visible path"):
        list(training_drawings([tmp_path]))


def test_outlines_mixed_with_ink_give_a_model_that_reads_a_page(tmp_path, little_practice):
    bodies = {
        "card": f'<rect x="3" y="6" width="18" height="12" {PEN}/>',
        "stop": f'<circle cx="12" cy="12" r="9" {PEN}/><path d="M7 12h10" {PEN}/>',
        "plus": '<path d="M19 13h-6v6h-2v-6H5v-2h6V5h2v6h6z"/>',
    }
    files = [saved(tmp_path, svg(body), f"{label}.svg") for label, body in bodies.items()]
    rng = np.random.default_rng(0)
    files.append(write_ink(tmp_path / "stars.ndjson", [draw_shape("star", rng) for _ in range(20)]))
    train(files, tmp_path / "model")

    star = polyline(*(12 - 0.8j * np.exp(0.8j * np.pi * np.arange(6))))
    page = [
        *box(),
        oval(0.7, 0.7, centre=4),
        polyline(3.6, 4.4),
        polyline(7, 8.2),
        polyline(7.6 - 0.6j, 7.6 + 0.6j),
        star,
    ]
    (symbols,) = recognized("--model", tmp_path / "model", write_ink(tmp_path / "page", [Drawing(page)]))
    found = [(symbol["label"], symbol["strokes"]) for symbol in symbols]
    assert found == [("card", [0, 1, 2, 3]), ("stop", [4, 5]), ("plus", [6, 7]), ("star", [8])]
