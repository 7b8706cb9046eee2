"""`sketchd convert`, as a whole process, on the same icons in each format."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from common import SKETCHD, ink, print_table, run
from sketchd.ink.drawing import Drawing
from sketchd.ink.inkml.writing import format_inkml
from sketchd.ink.lines import format_line

FEW, MANY = 2_000, 20_000


def as_csv(icons: Sequence[Drawing]) -> Iterator[str]:
    yield "drawing,label,stroke,x,y,t"
    for number, icon in enumerate(icons):
        for index, stroke in enumerate(icon.strokes):
            yield from (f"{number},{icon.word},{index},{x},{y},{t}" for x, y, t in stroke.points())


def as_unipen(icons: Sequence[Drawing]) -> Iterator[str]:
    yield ".VERSION 1.0\n.COORD X Y T"
    first = 0
    for icon in icons:
        yield f'.SEGMENT ICON {first}-{first + len(icon.strokes) - 1} OK "{icon.word}"'
        first += len(icon.strokes)
        for stroke in icon.strokes:
            yield ".PEN_DOWN"
            yield from (f"{x} {-y} {t}" for x, y, t in stroke.points())


def as_dollar(icons: Sequence[Drawing]) -> Iterator[str]:
    yield "<Gestures>"
    for icon in icons:
        yield f'<Gesture Name="{icon.word}~01">'
        for stroke in icon.strokes:
            points = "".join(f'<Point X="{x}" Y="{y}" T="{t}"/>' for x, y, t in stroke.points())
            yield f"<Stroke>{points}</Stroke>"
        yield "</Gesture>"
    yield "</Gestures>"


def as_xournal(icons: Sequence[Drawing]) -> Iterator[str]:
    yield "<xournal>"
    for icon in icons:
        strokes = (" ".join(map(str, stroke.xy.flat)) for stroke in icon.strokes)
        yield f"<page><layer><stroke>{'</stroke><stroke>'.join(strokes)}</stroke></layer></page>"
    yield "</xournal>"


FORMATS = {
    "ink lines": (".ndjson", lambda icons: map(format_line, icons)),
    "InkML": (".inkml", format_inkml),
    "UNIPEN, in one set": (".unp", as_unipen),
    "CSV": (".csv", as_csv),
    "$N XML": (".xml", as_dollar),
    "Xournal++, with no times": (".xopp", as_xournal),
}


def main(folder: Path) -> None:
    icons, costs = ink("nicicon/dev") * 7, {}
    for name, (suffix, lines_of) in FORMATS.items():
        for count in FEW, MANY:
            (path := folder / f"icons{suffix}").write_text("\n".join(lines_of(icons[:count])) + "\n")
            costs[name, count] = run(*SKETCHD, "convert", path)
    rows = (
        (
            name,
            f"{costs[name, MANY][0] / costs['ink lines', MANY][0]:.1f} times",
            f"{costs[name, MANY][0] / costs[name, FEW][0]:.1f} times",
            f"{1024 * costs[name, MANY][1][1]:.0f} MB",
        )
        for name in FORMATS
    )
    print_table(
        f"{MANY:,} icons", ("Format", "Against ink lines", "Against a tenth of them", "Peak memory"), rows
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
