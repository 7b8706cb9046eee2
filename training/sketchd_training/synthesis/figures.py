"""Tables, plots and other figures of rules and boxes. Lengths are in heights of a capital letter."""

import numpy as np

from sketchd_training.synthesis.author import Author
from sketchd_training.synthesis.connectors import CONNECTORS, wave
from sketchd_training.synthesis.curves import (
    any_heading,
    bounds,
    bow,
    circular,
    closed,
    either_way,
    scatter,
    spread_between,
    stretched,
)
from sketchd_training.synthesis.items import Item, beside, bounds_of, shifted, then
from sketchd_training.synthesis.marks import blob, brace, dashes
from sketchd_training.synthesis.phrases import weighted


def table(author: Author) -> list[Item]:
    """Each rule is a line. It may have a frame, and its cells may be empty."""
    rng = author.rng
    rows, columns, has_words = rng.integers(2, 6), rng.integers(2, 5), rng.random() < 0.45
    filled = rng.choice([0, 0.6, 1], p=(0.12, 0.23, 0.65))
    cells = {
        (row, column): author.word() if has_words and (row == 0 or column == 0) else _entry(author)
        for row in range(rows)
        for column in range(columns)
        if rng.random() < filled
    }
    widths = np.full(columns, spread_between(rng, 1.8, 4))
    for (_, column), cell in cells.items():
        widths[column] = max(widths[column], bounds(cell.curves)[1].real + rng.uniform(0.4, 1.5))
    xs, ys = np.append(0, widths.cumsum()), 1j * np.arange(rows + 1) * spread_between(rng, 1.7, 3.2)
    frame = weighted({"none": 4, "rules": 1, "box": 2.5}, rng)
    inner = slice(None) if frame == "rules" else slice(1, -1)
    levels = ys[1:2] if frame == "none" and rng.random() < 0.5 else ys[inner]
    across = [author.line(y, y + xs[-1]) for y in levels]
    down = [author.line(x, x + ys[-1]) for x in xs[inner]]
    rules = [*across, *down] if rng.random() < 0.5 else [*down, *across]
    if frame == "box":
        rules = [*shifted([author.box("rectangle", xs[-1], ys[-1].imag)], (xs[-1] + ys[-1]) / 2), *rules]
    writing = []
    for (row, column), cell in cells.items():
        centre = (xs[column] + xs[column + 1] + ys[row] + ys[row + 1]) / 2
        writing += shifted([cell], centre + scatter(rng, 0.15), row + 1)
    return [*shifted(rules, later=rng.choice([0, 1.5, 9], p=(0.6, 0.25, 0.15))), *writing]


def _entry(author: Author) -> Item:
    return (
        author.letter()
        if author.rng.random() < 0.4
        else author.write(*"000111TFx-", "42", "3.5", "100", "no")
    )


def plot(author: Author) -> list[Item]:
    """Two axes, with ticks, names and graphs."""
    rng = author.rng
    width = spread_between(rng, 7, 22)
    height = width * rng.uniform(0.5, 1)
    behind = rng.choice([0, 0.08, 0.8], p=(0.4, 0.35, 0.25))  # how far each axis runs past the origin
    has_heads, has_ticks = rng.random() < 0.65, rng.random() < 0.4
    items = []
    for end in rng.permutation([width, -1j * height]):
        route, when = np.array([-behind * end, end]), rng.choice([0.2, 2, 4])
        items.append(author.arrow(route) if has_heads else author.line(*either_way(route, rng)))
        name = author.write(*"xytnfv") if rng.random() < 0.7 else author.word()
        side = 1j if end.real else -1
        items += shifted([name], end + side * (0.6 + abs((bounds(name.curves)[1] / side).real) / 2), when)
        for share in np.linspace(0, 1, rng.integers(4, 7))[1:-1] if has_ticks else ():
            tick = author.mark([share * end + side * np.array([-0.3, 0.3])])
            items += shifted([tick, *beside([author.write(*"12345", "10")], [tick], side, 0.3)], later=1)
    for _ in range(rng.choice([1, 1, 2])):
        label = weighted({"curve": 3, "arc": 2, "line": 1.5, "polyline": 1}, rng)
        if label == "curve":
            path = wave(rng)
        elif label == "polyline":
            count = rng.integers(4, 8)
            path = np.linspace(0, 1, count) + 1j * np.resize([0.12, -0.12], count) * rng.uniform(
                0.6, 1.6, count
            )
        else:
            rise = 0.5 - 1j * rng.uniform(-0.3, 0.4)
            path = bow(
                0.5 - rise, 0.5 + rise, rng.choice([1, -1]) * rng.uniform(0.14, 0.4) * (label == "arc")
            )
        path = (path - bounds([path])[0]) * width * rng.uniform(0.6, 0.9) + (width - 1j * height) / 2
        items.append(author.connector(path)._replace(label=label, when=3))
    return items


def timeline(author: Author) -> list[Item]:
    """Long parallel rules with names, and arrows from one to another."""
    rng = author.rng
    along, across = (1, 1j) if rng.random() < 0.5 else (1j, 1)
    count, length = rng.integers(2, 5), spread_between(rng, 14, 35)
    pitch = spread_between(rng, 3, 6) * (1 if along == 1 else 1.8)
    items: list[Item] = []
    for start in across * pitch * np.arange(count):
        rule, name = (
            author.line(start, start + along * length),
            author.letter() if along == 1 else author.word(),
        )
        items += [*shifted(beside([name], [rule], -along, 0.6), later=rng.choice([0, 0, 0.5])), rule]
    for step, place in enumerate(np.linspace(0.1, 0.85, rng.integers(2, 8)) * length, 1):
        source, target = rng.choice(count, 2, replace=False) * pitch * across
        route = np.array([source, target + along * rng.choice([0, 1]) * rng.uniform(0, 3)]) + along * place
        if rng.random() < 0.15:
            items += shifted([author.mark([0.6 * blob(rng)[0]])], route[0], step)
        items.append(author.arrow(route)._replace(when=step))
        if along == 1j and rng.random() < 0.6:
            items.append(author.along(route, author.word())._replace(when=step + 0.01))
    return items


def nested_boxes(author: Author) -> list[Item]:
    rng = author.rng
    side = 1 if rng.random() < 0.5 else 1j
    inside: list[Item] = []
    for _ in range(rng.integers(1, 4)):
        text = author.word() if rng.random() < 0.75 else author.letter()
        box = author.box_around(weighted({"rectangle": 4, "ellipse": 1}, rng), text)
        parts = [box, text._replace(when=rng.choice([0.1, -0.1]))][: 1 + (rng.random() < 0.85)]
        inside = then(inside, beside(parts, inside, side, rng.uniform(0.5, 2.5)) if inside else parts)
    if rng.random() < 0.6:
        inside = then(beside([author.word()], inside, -1j, rng.uniform(0.4, 1)), inside)
    for _ in range(1 + (rng.random() < 0.15)):
        centre, extent = bounds_of(inside)
        label = weighted({"rectangle": 6, "ellipse": 1}, rng)
        extent = extent * (1.35 if label == "ellipse" else 1) + (1 + 1j) * rng.uniform(1, 3.5)
        outer = shifted([author.box(label, extent.real, extent.imag)], centre)
        inside = then(outer, inside) if rng.random() < 0.55 else then(inside, outer)
    return inside


def divided_box(author: Author) -> list[Item]:
    """A row of cells, as for an array, or a stack of them, as for a class."""
    rng = author.rng
    side = 1 if rng.random() < 0.55 else 1j
    write = author.letter if side == 1 and rng.random() < 0.6 else author.word
    texts = [write() for _ in range(rng.integers(2, 7 if write == author.letter else 4))]
    cells = np.array([bounds(text.curves)[1] for text in texts]) + complex(*rng.uniform(0.7, 2, 2))
    lengths, breadth = (cells.real, cells.imag.max()) if side == 1 else (cells.imag, cells.real.max())
    edges = side * (np.append(0, lengths.cumsum()) - lengths.sum() / 2)
    width, height = (lengths.sum(), breadth) if side == 1 else (breadth, lengths.sum())
    items, half = [author.box("rectangle", width, height)], breadth / 2 * (1j if side == 1 else 1)
    rules_first, is_filled = rng.random() < 0.65, rng.random() < 0.85
    for step, text in enumerate(texts):
        if step:
            rule = author.line(edges[step] - half, edges[step] + half)
            items.append(rule._replace(when=0.5 if rules_first else step + 0.5))
        if is_filled:
            items += shifted([text], (edges[step] + edges[step + 1]) / 2, step + 1)
    return items


def junction(author: Author) -> list[Item]:
    """Separate lines that meet in a T or an L, which is no arrow."""
    rng = author.rng
    end = any_heading(rng, 0.8) * spread_between(rng, 5, 16)
    bar = 1j * end * spread_between(rng, 0.25, 1.4) * rng.choice([1, -1])
    before = 0 if rng.random() < 0.25 else rng.uniform(0.35, 0.65)
    routes = np.array([0, end]), end + bar * np.array([-before, 1 - before])
    lines = [author.line(*either_way(route, rng)) for route in routes]
    return lines if rng.random() < 0.7 else lines[::-1]


def directed_line(author: Author) -> list[Item]:
    """A line with a chevron halfway, as for a current or a ray."""
    rng = author.rng
    end = any_heading(rng, 0.6) * spread_between(rng, 6, 16)
    barb = -end * spread_between(rng, 0.06, 0.16) * np.exp(1j * rng.uniform(0.4, 0.8) * np.array([1, -1]))
    chevron = end * rng.uniform(0.35, 0.65) + np.array([barb[0], 0, barb[1]])
    return [author.connector(np.array([0, end])), author.mark([either_way(chevron, rng)])]


def ringed_word(author: Author) -> list[Item]:
    """A box or an ellipse around a word or formula, in a line of writing."""
    rng = author.rng
    text = author.word() if rng.random() < 0.65 else author.phrase()
    label = weighted({"rectangle": 5, "ellipse": 4, "stadium": 0.7}, rng)
    ring = author.box_around(label, text, tightness=1.35)._replace(when=rng.choice([1.5, 9]))
    items = [text._replace(when=1), ring]
    for side in (-1 + 0j, 1 + 0j):
        for step in range(rng.integers(3)):
            word = author.word()._replace(when=1 + side.real * (step + 1))
            items += beside([word], items, side, rng.uniform(0.3, 1))
    for side in (-1j, 1j):
        if rng.random() < 0.6:
            passage = author.passage(10, 45)._replace(when=1 + 5 * side.imag)
            items += beside([passage], items, side, rng.uniform(0.1, 1))
    return items


def separated(author: Author) -> list[Item]:
    """Passages with a long rule between them, which stands further off than an underline."""
    rng = author.rng
    side: complex = 1j if rng.random() < 0.7 else 1
    first, second = [author.passage(10, 50)], [author.passage(10, 50)]
    extents = np.array([bounds_of(first)[1], bounds_of(second)[1]])
    length = max(
        (extents.real if side == 1j else extents.imag).max() * rng.uniform(1, 1.6), rng.uniform(12, 25)
    )
    rule = beside([author.line(0, length * (1 if side == 1j else 1j))], first, side, rng.uniform(0.9, 3))
    second = beside(second, rule, side, rng.uniform(0.8, 3))
    return then(then(first, rule), second) if rng.random() < 0.75 else then(then(first, second), rule)


def annotated(author: Author) -> list[Item]:
    """A passage, and a remark at the end of an arrow, a line or a brace."""
    rng = author.rng
    passage = [author.passage(12, 60)]
    side = weighted({1 + 0j: 3, 1j: 2, -1 + 0j: 0.5, -1j: 1}, rng)
    if rng.random() < 0.2:
        extent = bounds_of(passage)[1]
        [path] = brace(rng)
        path = (path - path[0]) / (path[-1] - path[0])
        span = max(extent.imag if side.real else extent.real, 3)
        path = (path.real * span + 1j * np.abs(path.imag) / np.abs(path.imag).max()) * side / 1j
        pointer = author.mark([path])
    else:
        end = side * np.exp(1j * rng.normal(0, 0.4)) * spread_between(rng, 3, 9)
        route = np.array([0, end]) if rng.random() < 0.5 else bow(0, end, rng.normal(0, 0.2))
        pointer = author.arrow(either_way(route, rng)) if rng.random() < 0.8 else author.connector(route)
    pointers = beside([pointer], passage, side, rng.uniform(0.2, 1))
    return then(then(passage, pointers), beside([author.phrase()], pointers, side, rng.uniform(0.3, 1)))


def dashed(author: Author) -> list[Item]:
    """Around a word, or as a path. A rule finds dashed lines, so the classifiers must leave them alone."""
    rng = author.rng
    text = author.word()
    extent = bounds(text.curves)[1] + (1 + 1j) * rng.uniform(1.2, 2.5)
    if rng.random() < 0.5:
        path = CONNECTORS["line" if rng.random() < 0.7 else "arc"](rng)
        marks = [author.mark(dashes(path * spread_between(rng, 7, 18), int(rng.integers(5, 12)), rng))]
        return then([text], beside(marks, [text], 1j, rng.uniform(1, 3)))
    ring = circular(0, 2 * np.pi) * 0.6 if rng.random() < 0.5 else closed(1j ** np.arange(4) * (0.5 + 0.5j))
    path = stretched(ring, extent.real / extent.imag) * extent.imag
    return then([text], [author.mark(dashes(path, int(rng.integers(9, 18)), rng))])
