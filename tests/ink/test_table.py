import pytest

from sketchd.errors import InkError

CLEAN = (
    "label,writer,stroke,x,y,t\ntick,007,0,1.5,2,0\ntick,007,0,3,4,10\ntick,007,1,5,6,500\ntick,007,0,7,8,0\n"
)
STROKES = [[[1.5, 3], [2, 4], [0, 10]], [[5], [6], [500]]]
DRAWINGS = [{"drawing": ink, "word": "tick", "writer": "007"} for ink in (STROKES, [[[7], [8], [0]]])]
SAVED = {
    "clean": CLEAN,
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": "# " + CLEAN.replace(",", "  "),
    "title": 'Plot of x and y\n"Ticks, all",,\n\n' + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,,,,,\n\n"),
    "spare cells": CLEAN.replace("\n", ",,\n"),
    "other names": CLEAN.replace(
        "label,writer,stroke,x,y,t", 'Class, User ID,Stroke_No,"X (mm)",posY,Time [ms]'
    ),
    "merged cells": CLEAN.replace("tick,007,0,3", ",,,3"),
    "header again": CLEAN.replace("tick,007,1", "label,writer,stroke,x,y,t\n# a note\ntick,007,1"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_tables_as_people_save_them_read_alike(read, text):
    assert read("INK.CSV", text) == DRAWINGS


LOGGED = {
    "pen down": "x,y,t,pen_down\n0,0,0,FALSE\n1.5,2,0,TRUE\n3,4,10,1\n0,0,20,0\n5,6,500,1",
    "events": "event,x,y,t\nmove,0,0,0\npointerdown,1.5,2,0\npointermove,3,4,10\nup,3,4,10\ndown,5,6,500",
    "events by any name": "type,x,y,t\npointerdown,1.5,2,0\nmove,3,4,10\npointerup,3,4,10\ndown,5,6,500",
    "pressure": "x,y,t,pressure\n1.5,2,0,.3\n3,4,10,.4\n0,0,20,0\n5,6,500,.1",
    "no position": "x,y,t\n1.5,2,0\n3,4,10\n,,20\n5,6,500",
    "a row counter": "id,stroke,x,y,t\n1,a,1.5,2,0\n2,a,3,4,10\n3,b,5,6,500",
    "named seconds": "stroke,x,y,time_s\n0,1.5,2,0\n0,3,4,0.01\n1,5,6,0.5",
    "evident seconds": "stroke,x,y,time\n0,1.5,2,0\n0,3,4,0.01\n1,5,6,0.5",
    "a row of units": "stroke,x,y,t\n-,mm,mm,[us]\n0,1.5,2,0\n0,3,4,1e4\n1,5,6,5e5",
    "clock": "stroke,x,y,time\n0,1.5,2,00:00:00\n0,3,4,00:00:00.010\n1,5,6,1970-01-01T01:00:00.5+01:00",
    "a drawing a row": f'countrycode,drawing,key_id\nUS,"{STROKES}",5',
}


@pytest.mark.parametrize("text", LOGGED.values(), ids=LOGGED)
def test_tables_as_loggers_write_them_read_alike(read, text):
    assert read("log.txt", text) == [{"drawing": STROKES}]


def test_drawings_are_the_same_with_and_without_labels(read):
    text = "sample,label,x,y\n1,a,0,0\n1,a,1,1\n2,a,2,2\n2,b,3,3\n3,,4,4"
    found = read("a.csv", text)
    assert [each.pop("word", None) for each in found] == ["a", "a", "b", None]
    assert read("a.csv", text, labels=False) == found


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n3,4", "needs a header row"),
        ("x,y,X\n1,2,3", ":1: two columns are named 'x'"),
        ("x,y\n1,2\n3,n/a", ":3: y is 'n/a'"),
        ("x,y\n1,2\n3,", ":3: y is ''"),
        ("x,y\n1,5,2,5", ":2: the row has 4 cells"),
        ('x,y\n"1,234",2', ":2: x is '1,234', which may have"),
        ("x;y\n998;2\n1.002;3", ":3: x is '1.002', which may have"),
        ("x;y\n998,5;2\n1.002;3", ":3: x is '1.002', which may have"),
        ("x;y\n1.002,5;3", ":2: .*no thousands separator"),
        ("x,y\n1,2\n3,4\n\n5,6", ":5: the blank row above"),
        ('x,y\n"1,2\n3,4', ":2: a quotation mark"),
        ("x,y,pen\n1,2,red", ":2: pen is 'red'"),
        ("x,y,label\n1,2,é", ":2: not UTF-8"),
    ],
)
def test_a_fault_or_a_doubt_is_named(read, text, cause):
    with pytest.raises(InkError, match=f"a.csv.*{cause}"):
        read("a.csv", text.encode("latin-1"))
