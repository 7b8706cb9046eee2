import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchd.errors import InkError
from sketchd.ink import markup
from sketchd.ink.drawing import Drawing, Stroke, TrueSymbol
from sketchd.ink.files import read_ink
from sketchd.ink.inkml.writing import format_inkml
from sketchd.ink.lines import format_line


def ink(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">\n{body}\n</ink>'


def channels(*names, attributes=""):
    return f"<traceFormat {attributes}>{''.join(f'<channel name={name}/>' for name in names)}</traceFormat>"


def truth(label):
    return f'<annotation type="truth">{label}</annotation>'


XYT = '"X"', '"Y"', '"T"'
NAMED_F = 'xml:id="f"'
SOURCE = (
    f'<inkSource xml:id="pen">{channels(*XYT[:2])}<channelProperties>'
    '<channelProperty channel="X" name="resolution" value="100" units="1/cm"/>'
    '<channelProperty channel="Y" name="resolution" value="20" units="1/mm"/></channelProperties></inkSource>'
)
STROKES = {
    "plain": ("<trace>1 2, 3.5 -4,</trace>", [[[1, 3.5], [2, -4]]]),
    "differences": (
        """<trace>1125 18432,'23'43,"7"-8,3-5,* *,!#A '1</trace>""",
        [[[1125, 1148, 1178, 1211, 1247, 10], [18432, 18475, 18510, 18540, 18565, 18566]]],
    ),
    "order, direction and units": (
        channels('"T" units="s"', '"F"', '"Y" orientation="-ve"', '"X"') + "<trace>.5 9 2 1, 1 9 4 3</trace>",
        [[[1, 3], [-2, -4], [500, 1000]]],
    ),
    "time from the trace's start": (
        channels(*XYT) + '<trace timeOffset="70">1 2 0, 3 4 5</trace>',
        [[[1, 3], [2, 4], [70, 75]]],
    ),
    "intermittent": (channels(*XYT, '"B1"') + "<trace>1 2 0 T, 3 4 ?</trace>", [[[1, 3], [2, 4]]]),
    "declared but absent": (channels(*XYT) + "<trace>1 2, 3 4</trace>", [[[1, 3], [2, 4]]]),
    "present but undeclared": ("<trace>1 2 9, 3 4 9</trace>", [[[1, 3], [2, 4]]]),
    "contexts": (
        f"<definitions>{channels(*XYT[::-1], attributes=NAMED_F)}"
        '<context xml:id="a" traceFormatRef="#f"/><context xml:id="b" contextRef="#a"/></definitions>'
        '<trace>1 2</trace><traceGroup contextRef="#b"><trace>3 4 5</trace></traceGroup><trace>6 7</trace>'
        '<context contextRef="#a"/><trace>8 9 10</trace>',
        [[[1], [2]], [[5], [4], [3]], [[6], [7]], [[10], [9], [8]]],
    ),
    "unequal resolutions": (f"<context>{SOURCE}</context><trace>10 10</trace>", [[[10], [5]]]),
    "Office's resolutions": (
        f"<context>{SOURCE.replace('pen', 'inkSrc0')}</context><trace>10 10</trace>",
        [[[10], [10]]],
    ),
    "no ink": ('<trace type="penUp">1 2</trace><trace/><trace>3 4</trace>', [[[3], [4]]]),
    "continued": (
        """<trace xml:id="a" continuation="begin">1 2,'1'1</trace>"""
        '<trace continuation="end" priorRef="#a">2 2</trace>',
        [[[1, 2, 4], [2, 3, 5]]],
    ),
    "only viewed definitions": (
        '<definitions><trace xml:id="a">1 2</trace><trace xml:id="b">3 4</trace></definitions>'
        '<traceView traceDataRef="#b"/>',
        [[[3], [4]]],
    ),
    "undeclared prefix": ("<inkml:trace>1 2</inkml:trace>", [[[1], [2]]]),
}


@pytest.mark.parametrize(("body", "strokes"), STROKES.values(), ids=STROKES)
def test_traces_mean_what_their_context_says(read, body, strokes):
    assert read("a.inkml", ink(body)) == [{"drawing": strokes}]


PAGE = ink(f"""{truth("the whole page")}<annotation type="writer">007</annotation>
<annotationXML><chart><arrow xml:id="link" source="left" target="right"/></chart></annotationXML>
<trace id="0">0 0</trace><trace id="1">1 1</trace>
<traceGroup xml:id="rest"><trace>2 2</trace><trace>3 3</trace><trace>4 4</trace></traceGroup>
<traceGroup xml:id="0">{truth("Segmentation")}
  <traceGroup>{truth("box")}<traceView traceDataRef="1"/><annotationXML href="left"/></traceGroup>
  <traceGroup>{truth("arrow")}<traceView traceDataRef="0"/><annotationXML href="link"/></traceGroup>
  <traceGroup>{truth("empty")}</traceGroup>
  <traceView>{truth("a&lt;b")}<traceView traceDataRef="#rest" from="2"/>
    <annotationXML href="right"/></traceView>
</traceGroup>""")


def test_the_innermost_labelled_groups_are_the_symbols(read):
    (page,) = read("a.inkml", PAGE)
    assert (page["writer"], page.get("word")) == ("007", None)
    assert page["symbols"] == [
        {"label": "box", "strokes": [1], "id": 0},
        {"label": "arrow", "strokes": [0], "id": 1, "source": 0, "target": 2},
        {"label": "a<b", "strokes": [3, 4], "id": 2},
    ]
    assert read("a.inkml", PAGE, labels=False) == [{"drawing": page["drawing"]}]


@pytest.mark.parametrize("body", ["{}<trace>1 2</trace>", "<traceGroup>{}<trace>1 2</trace></traceGroup>"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_label_on_all_the_ink_is_its_word(read, body, encoding):
    content = ink(body.format(truth("\r\n größe\r\n"))).encode(encoding)
    assert read("A.XML", content) == [{"drawing": [[[1], [2]]], "word": "größe"}]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<trace>1 2, 3</trace>", "point 1 .* should have 2 values"),
        ("<trace>1 2 3 4 5 6</trace>", "should have 2 values"),
        ("<trace>1,5 2,5</trace>", "point 0"),
        ("<trace>1 2, 3 x</trace>", "not made of numbers"),
        ("<trace>'1 2</trace>", "not a number"),
        ('<trace contextRef="#a">1 2</trace>', "'#a' is not defined"),
        ('<trace id="a">1 2</trace><trace id="a">1 2</trace>', "same id"),
        (channels('"F"') + "<trace>1</trace>", "no X and Y"),
        (f'<traceGroup>{truth("a")}<traceView traceDataRef="b"/></traceGroup>', "no trace has that id"),
        (f'<traceGroup id="a">{truth("a")}<traceView traceDataRef="a"/></traceGroup>', "refer to themselves"),
        ("<trace>1 2</Trace>", "mismatched tag"),
        (truth("R&D x"), "stray &"),
        ("<a>" * 200, "nested"),
    ],
)
def test_a_fault_is_named_with_its_line(read, body, cause):
    with pytest.raises(InkError, match=f"a.inkml:2: .*{cause}"):
        read("a.inkml", ink(body))


def test_entities_are_refused(read):
    with pytest.raises(InkError, match="declares XML entities"):
        read("a.inkml", '<!DOCTYPE ink [<!ENTITY a "1 2">]>' + ink("<trace>&a;</trace>"))


def test_the_limits_are_on_a_drawing_and_not_on_the_file(read, monkeypatch):
    monkeypatch.setattr(markup, "MAX_DRAWING_ELEMENTS", 5000)
    dot = Stroke.from_points([[1, 2]])
    assert len(read("a.inkml", "\n".join(format_inkml([Drawing([dot])] * 3000)))) == 3000
    with pytest.raises(InkError, match="more than 5,000 elements"):
        read("a.inkml", "\n".join(format_inkml([Drawing([dot] * 6000)])))


names = st.text("a7 <&\"'\r\né🖊", min_size=1, max_size=5).filter(lambda name: name == name.strip())
ids = st.none() | st.integers(0, 99) | st.sampled_from(["007", "a b"])
numbers = st.floats(-1e12, 1e12).map(lambda value: value + 0.0)  # -0.0 is written as 0
strokes = st.sampled_from([2, 3]).flatmap(
    lambda width: st.lists(st.tuples(*[numbers] * width), min_size=1, max_size=3)
)


@st.composite
def drawings(draw):
    inks = [Stroke.from_points(points) for points in draw(st.lists(strokes, max_size=3))]
    members = st.sets(st.integers(0, max(len(inks) - 1, 0)), min_size=1).map(sorted).map(tuple)
    symbols = st.lists(st.builds(TrueSymbol, names, members, ids, ids, ids), max_size=len(inks))
    return Drawing(inks, draw(st.none() | names), draw(st.none() | names), draw(st.none() | symbols))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(drawings(), max_size=3))
def test_what_is_written_reads_back_exactly(tmp_path_factory, written):
    path = tmp_path_factory.getbasetemp() / "written.inkml"
    path.write_text("\n".join(format_inkml(written)), encoding="ascii")
    assert list(map(format_line, read_ink(path))) == list(map(format_line, written))


def test_a_label_that_xml_cannot_hold_is_refused():
    with pytest.raises(InkError, match="control character"):
        list(format_inkml([Drawing([], "a\x1b")]))
