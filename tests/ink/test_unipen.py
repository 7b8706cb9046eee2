import pytest

from sketchd.errors import InkError

# Components 0, 2 and 3: the pen's travel in the air counts unless it is empty.
INK = ".PEN_DOWN\n 1 1\n 2 2\n 3 3\n.PEN_UP\n 9 9\n.PEN_DOWN\n 4 4\n.PEN_UP\n.DT 100\n"
INK += ".PEN_DOWN\n 5 5\n 6 6\n.PEN_UP\n"
A, B, C = [[1, 2, 3], [-1, -2, -3]], [[4], [-4]], [[5, 6], [-5, -6]]


def test_segments_are_drawings_wherever_they_stand(read):
    text = f'.WRITER_ID 007\n.SEGMENT CHAR 0-2 OK "a b"\n{INK}.SEGMENT CHAR 3,0:1-0:1 ? "\\""\n'
    assert read("w01", text) == [
        {"drawing": [A, B], "word": "a b", "writer": "007"},
        {"drawing": [C, [[2], [-2]]], "word": '"', "writer": "007"},
    ]


def test_a_segment_with_no_delineation_runs_to_the_next(read):
    found = read("a.dat", f'.SEGMENT CHAR ? ? "a"\n{INK}.SEGMENT CHAR\n.PEN_DOWN 4 4\n')
    assert found == [{"drawing": [A, B, C], "word": "a"}, {"drawing": [B]}]


def test_each_set_counts_from_zero(read):
    sets = "".join(f'.START_SET\n.WRITER_ID {x}\n.PEN_DOWN {x} 0\n.SEGMENT S 0 OK "a"\n' for x in "12")
    assert read("a.unp", sets) == [{"drawing": [[[x], [0]]], "word": "a", "writer": str(x)} for x in (1, 2)]


def test_coordinates_follow_their_declarations(read):
    text = ".COMMENT Castellón\r\n.coord T P Y X\r\n.X_POINTS_PER_MM 10\r\n.Y_POINTS_PER_INCH 508\r\n"
    found = read("a.txt", f"{text}.PEN_DOWN\r\n\r\n7 0 4 1\r\n".encode("latin-1"))
    assert found == [{"drawing": [[[1], [-2], [7]]]}]


def test_a_hierarchy_is_a_page_unless_its_symbols_split_strokes(read):
    word = f'.HIERARCHY WORD CHAR\n.SEGMENT WORD 0-3 OK "it"\n{INK}.SEGMENT CHAR 2-3 OK "t"\n'
    symbols = [{"label": "t", "strokes": [1, 2]}, {"label": "i", "strokes": [0]}]
    assert read("a.unp", f'{word}.SEGMENT CHAR 0 OK "i"') == [{"drawing": [A, B, C], "symbols": symbols}]
    assert read("a.unp", f'{word}.SEGMENT CHAR 0:1-1:0 OK "i"') == [
        {"drawing": [B, C], "word": "t"},
        {"drawing": [[[2, 3], [-2, -3]]], "word": "i"},
    ]


@pytest.mark.parametrize("folder", [".", "include"])
def test_ink_may_be_included(read, tmp_path, folder):
    (tmp_path / folder).mkdir(exist_ok=True)
    (tmp_path / folder / "ink.dat").write_text(f".INCLUDE ink.dat\n{INK}")
    assert read("a.dat", '.INCLUDE ink.dat\n.SEGMENT CHAR 2 OK "a"') == [{"drawing": [B], "word": "a"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".PEN_DOWN\n1 2 3\n4 5 6", ":2: a point is X Y"),
        (".PEN_DOWN\n1 x", ":1: .*'x', which is not a number"),
        (f".SEGMENT CHAR 3-4\n{INK}", ":1: .*its set has 4"),
        (f".SEGMENT CHAR 1..2\n{INK}", ":1: .*not a range"),
        (".COORD X T", ":1: .COORD must name X and Y"),
        (".INCLUDE ../other.dat", ":1: .INCLUDE may name only"),
        ('.SEGMENT CHAR 0 OK "é"', ":1: not UTF-8"),
        (".VERSION 1.0", ": it has no UNIPEN"),
    ],
)
def test_a_fault_is_named(read, text, cause):
    with pytest.raises(InkError, match=f"a.unp{cause}"):
        read("a.unp", text.encode("latin-1"))


def test_segments_may_come_before_the_start_of_their_set(read):
    text = '.SEGMENT WORD 0 OK "a"\n.START_SET\n.PEN_DOWN 1 2\n.START_SET\n.PEN_DOWN 3 4\n'
    assert read("a.unp", text) == [{"drawing": [[[1], [-2]]], "word": "a"}, {"drawing": [[[3], [-4]]]}]
