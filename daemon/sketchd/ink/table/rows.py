"""A table's rows, without those that are only layout."""

import csv
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path

import msgspec

from sketchd.ink.drawing import Drawing, strokes_from_channels
from sketchd.ink.faults import BadLineError, in_line
from sketchd.ink.lines import check_json_strokes
from sketchd.ink.streams import MAX_LINE_BYTES, NumberedLines, as_name, numbered_lines
from sketchd.ink.table.cells import are_events
from sketchd.ink.table.header import Header, find_header
from sketchd.ink.table.points import Row, read_points

_SAMPLE_ROWS = 20


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    lines = numbered_lines(file)
    header = find_header(lines)
    rows = _rows(lines, header)
    if not {"x", "y"} <= header.columns.keys():
        return (_whole_drawing(row, header, path, labels) for row in rows)
    first = list(islice(rows, _SAMPLE_ROWS))
    if first and header.is_unit_row(first[0][1]):
        header.units = first.pop(0)[1]
    _revise_roles(header.columns, list(zip(*(cells for _, cells in first), strict=False)))
    return read_points(chain(first, rows), header, path, labels)


def _revise_roles(columns: dict[str, int], samples: list[tuple[str, ...]]) -> None:
    """By the first cells of each column, where its name leaves doubt."""
    for index, cells in enumerate(samples):
        # A column such as "id" or "sample" numbers the drawings in some files and the points in others.
        if index == columns.get("drawing") and len(set(cells)) == len(cells) > 1 and "" not in cells:
            del columns["drawing"]
        elif index not in columns.values() and are_events(cells):  # "type", "state" or "phase"
            columns.setdefault("down", index)


def _rows(lines: NumberedLines, header: Header) -> Iterator[Row]:
    """Each is as wide as the header."""
    csv.field_size_limit(MAX_LINE_BYTES)  # a cell may hold a whole drawing
    reader = csv.reader(
        (line for _, line in lines), delimiter=header.delimiter, skipinitialspace=True, strict=True
    )
    width, needed = len(header.cells), max(header.columns.get(role, 0) for role in "xy") + 1
    number = header.line
    try:
        for cells in reader:
            number = header.line + reader.line_num
            if not "".join(cells).strip() or cells[1:] == header.cells[1:]:
                continue
            if len(cells) != width:
                if cells[0].startswith("#"):
                    continue
                if len(cells) < needed or "".join(cells[width:]).strip():
                    raise BadLineError(number, f"the row has {len(cells)} cells, but the header has {width}")
                cells += [""] * (width - len(cells))
            yield number, cells
    except csv.Error as error:
        raise BadLineError(
            number + 1, f"a quotation mark is out of place or never closed ({error})"
        ) from None


def _whole_drawing(row: Row, header: Header, path: Path, labels: bool) -> Drawing:
    number, cells = row
    with in_line(number):
        try:
            ink = cells[header.columns["drawing"]].encode(errors="replace")
            check_json_strokes(ink)
            channels = msgspec.json.decode(ink, type=list[list[list[float]]])
        except (msgspec.DecodeError, RecursionError) as error:
            cause = f"the table has no x and y columns, and its drawing is not a list of strokes: {error}"
            raise BadLineError(number, cause) from None
        word, writer = (
            as_name(cells[header.columns[role]]) if labels and role in header.columns else None
            for role in ("label", "writer")
        )
        return Drawing(strokes_from_channels(channels), word, writer, origin=f"{path}:{number}")
