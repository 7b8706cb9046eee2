import pytest

from sketchd.errors import InkError

POINTS = '<Point X="1" Y="2,5" T="7" Pressure="9"/><Point T="8" Y="4" X="3"/>'
STROKE = [[1, 3], [2.5, 4], [7, 8]]


@pytest.mark.parametrize(
    ("name", "word"), [("arrow01", "arrow"), ("f12~03", "f12"), ("star_10", "star"), ("7", "7"), ("f1", "f1")]
)
def test_the_label_is_the_name_less_the_number_of_the_example(read, name, word):
    found = read("a.xml", f'<Gesture Name="{name}" Subject="02">{POINTS}</Gesture>')
    assert found == [{"drawing": [STROKE], "word": word, "writer": "02"}]


def test_the_hundredth_example_has_the_same_label(read):
    assert read("a.xml", f'<Gesture Name="arrow100" Number="100">{POINTS}</Gesture>')[0]["word"] == "arrow"


def test_strokes_and_lists_of_gestures(read):
    gesture = f'<gesture><Stroke>{POINTS}</Stroke><Stroke/><Stroke><Point x="5" y="6"/></Stroke></gesture>'
    assert read("a.xml", f"<Gestures>{gesture * 2}</Gestures>") == [{"drawing": [STROKE, [[5], [6]]]}] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<Gesture>\n<Point X="1"/></Gesture>', ":2: a Point's Y is ''"),
        ("<Gesture/>", "no Point"),
        (f"<Gesture>{POINTS}", "cut short"),
        ("<svg/>", "root is 'svg'"),
    ],
)
def test_a_fault_is_named(read, content, cause):
    with pytest.raises(InkError, match=f"a.xml.*{cause}"):
        read("a.xml", content)
