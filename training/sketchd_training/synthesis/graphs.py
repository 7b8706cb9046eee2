"""Diagrams of things joined by connectors: flowcharts, entity diagrams, trees, graphs and linked words."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sketchd.features.arrays import Points
from sketchd.ink.drawing import TEXT
from sketchd_training.synthesis.author import Author, trimmed
from sketchd_training.synthesis.curves import (
    bounds,
    circular,
    distances,
    scatter,
    spread_between,
    stretched,
)
from sketchd_training.synthesis.items import Item, beside, shifted
from sketchd_training.synthesis.layout import Layout, Node, Routing
from sketchd_training.synthesis.marks import blob
from sketchd_training.synthesis.phrases import weighted

_FLOWCHART_BOXES = {
    "rectangle": 0.3,
    "ellipse": 0.17,
    "diamond": 0.18,
    "parallelogram": 0.17,
    "stadium": 0.08,
    "cylinder": 0.03,
    "hexagon": 0.025,
    "triangle": 0.015,
    "polygon": 0.02,
    "pentagon": 0.01,
}
_MOST_STROKES = 190  # no node is added after this


@dataclass(frozen=True)
class _Style:
    """Lengths are in heights of a capital letter."""

    node: Callable[[], list[Item]]  # centred on 0; connectors end at the first item
    routing: Routing
    gap: float
    arrow_share: float
    tag_share: float  # of connectors have writing beside them
    link_share: float  # the chance, at each node, of one more connector between those already there
    curved_share: float = 0.0
    shortfall: float = 0.0  # how far from its nodes a connector stops
    two_heads_share: float = 0.02


def flowchart(author: Author) -> list[Item]:
    rng = author.rng
    text_share = rng.choice([0, 0.6, 1], p=(0.2, 0.08, 0.72))
    usual_height = spread_between(rng, 1.9, 3.8)

    count, numbers = int(rng.integers(3, 11)), itertools.count()
    circles = (0, count - 1) if rng.random() < 0.35 else ()  # for its start and its end

    def node() -> list[Item]:
        label, height = weighted(_FLOWCHART_BOXES, rng), usual_height * np.exp(rng.normal(0, 0.15))
        if next(numbers) in circles or (label == "ellipse" and rng.random() < 0.6 - 0.45 * text_share):
            return [_circle(author, max(height * rng.uniform(0.4, 0.9), 1.1))]
        if rng.random() >= text_share:
            aspect = spread_between(rng, *((1.9, 4) if label in ("parallelogram", "stadium") else (1, 2.6)))
            height *= 1.4 if aspect < 1.6 else 1
            return [author.box(label, height * aspect, height)]
        is_roomy = label in ("rectangle", "parallelogram") or rng.random() < 0.2
        text = author.phrase() if is_roomy else author.word()
        return [author.box_around(label, text, height), text]

    style = _Style(
        node,
        "square" if rng.random() < 0.82 else "free",
        gap=spread_between(rng, 1.3, 5),
        arrow_share=rng.choice([0.1, 0.85, 1], p=(0.07, 0.08, 0.85)),
        tag_share=0.33 * text_share,
        link_share=0.38,
        curved_share=0.45,
    )
    return _graph(author, style, count)


def entities(author: Author) -> list[Item]:
    """Tight outlines around words, joined by short lines."""
    rng = author.rng
    labels = {
        "ellipse": rng.uniform(0.2, 3),
        "rectangle": 1,
        "diamond": rng.choice([0, 0.6]),
        "stadium": 0.15,
    }

    def node() -> list[Item]:
        label = weighted(labels, rng)
        text = weighted({author.word: 6, author.phrase: 2 * (label != "diamond"), author.letter: 1}, rng)()
        items = [author.box_around(label, text, tightness=1.2), text]
        if label == "rectangle" and rng.random() < 0.15:  # its attributes
            items += shifted(beside([author.phrase()], items, 1j, rng.uniform(0.2, 0.8)), later=0.05)
        return items

    style = _Style(
        node,
        "free" if rng.random() < 0.85 else "square",
        gap=spread_between(rng, 1.3, 4.5),
        arrow_share=rng.choice([0, 0.2, 0.9], p=(0.6, 0.25, 0.15)),
        tag_share=rng.choice([0, 0.5]),
        link_share=0.2,
        curved_share=rng.choice([0, 0.1, 0.5]),
        two_heads_share=0.1,
    )
    return _graph(author, style, int(rng.integers(3, 13)))


def network(author: Author) -> list[Item]:
    """A tree or graph of small circles, boxes, blobs or bare letters."""
    rng = author.rng
    kind = weighted({"lettered": 4, "boxed": 2.2, "empty": 1.5, "blob": 1.8, "bare": 2}, rng)
    diameter, is_named = spread_between(rng, 1.6, 3.2), rng.random() < 0.65

    def node() -> list[Item]:
        size = diameter * np.exp(rng.normal(0, 0.1))
        if kind == "bare":
            return [author.letter()]
        if kind == "lettered":
            return [_circle(author, size), author.letter()]
        if kind == "boxed":
            return [author.box("rectangle", size * rng.uniform(1, 1.5), 0.85 * size), author.letter()]
        dot = _circle(author, 0.7 * size) if kind == "empty" else author.mark([0.22 * size * blob(rng)[0]])
        side = weighted({1 + 0j: 2, -1 + 0j: 2, -1j: 1}, rng)
        return [dot, *beside([author.letter()], [dot], side, rng.uniform(0.2, 0.9))][: 1 + is_named]

    is_tree = rng.random() < 0.55
    style = _Style(
        node,
        "tree" if is_tree else "free" if rng.random() < 0.7 else "square",
        gap=spread_between(rng, 3 if kind == "blob" else 1.8, 6.5),
        arrow_share=float(rng.random() < (0.15 if is_tree else 0.45)),
        tag_share=0 if kind in ("blob", "bare") else rng.choice([0, 0, 0.8]),
        link_share=0 if is_tree else 0.6,
        curved_share=0 if is_tree else rng.choice([0, 0.6]),
        shortfall=rng.choice([0, 0.3, 0.7]),
        two_heads_share=0.06,
    )
    return _graph(author, style, int(rng.integers(3, 10)))


def linked_words(author: Author) -> list[Item]:
    """Arrows and lines between words, few of which have a box."""
    rng = author.rng
    boxed_share = rng.choice([0, 0.3])

    def node() -> list[Item]:
        text = author.word() if rng.random() < 0.6 else author.phrase()
        if rng.random() < boxed_share:
            return [author.box_around(weighted({"rectangle": 1, "ellipse": 1}, rng), text), text]
        return [text]

    style = _Style(
        node,
        "free" if rng.random() < 0.55 else "square" if rng.random() < 0.7 else "tree",
        gap=spread_between(rng, 2.4, 7),
        arrow_share=rng.choice([0, 0.6, 1], p=(0.2, 0.15, 0.65)),
        tag_share=0.1,
        link_share=0.15,
        curved_share=rng.choice([0.1, 0.6]),
        shortfall=rng.uniform(0, 0.4),
        two_heads_share=0.15,
    )
    return _graph(author, style, int(rng.integers(2, 8)))


def _circle(author: Author, diameter: float) -> Item:
    return author.box("ellipse", diameter * spread_between(author.rng, 0.85, 1.3), diameter)


def _graph(author: Author, style: _Style, count: int) -> list[Item]:
    """Time is counted in nodes."""
    rng = author.rng
    # Writing comes just after its box, before it, or when the rest is done.
    text_delay = rng.choice([0.1, -0.1, 1.7, 50], p=(0.55, 0.3, 0.06, 0.09))
    connector_delay = rng.choice([-0.5, 0.5, 2.5, 20], p=(0.47, 0.33, 0.1, 0.1))
    batch = 1 if rng.random() < 0.75 else rng.integers(2, 5)  # this many nodes' connectors are drawn in a row

    def timed(parts: list[Item], centre: complex, step: int) -> list[Item]:
        delay = text_delay if rng.random() < 0.85 else rng.choice([0.1, -0.1])
        rest = shifted(parts[1:], later=delay)
        return shifted([parts[0], *rest], centre, step)

    parts = style.node()
    layout = Layout(_node_of(parts[0]), style.routing, style.gap, style.curved_share, rng)
    items = timed(parts, 0, 0)
    for step in range(1, count):
        parts = style.node()
        node = _node_of(parts[0])
        if (route := layout.attach(node)) is not None:
            delay = connector_delay if rng.random() < 0.85 else rng.choice([-0.5, 0.5])
            when = step + delay + (-step % batch if delay > 0 else -((step - 1) % batch))
            items += timed(parts, node.centre, step)
            items += shifted(_connection(author, style, route), later=when + 0.03 * (step % batch))
        if step > 1 and rng.random() < style.link_share and (route := layout.link()) is not None:
            items += shifted(_connection(author, style, route), later=step + 0.3 + max(connector_delay, 0))
        if sum(len(item.curves) for item in items) > _MOST_STROKES:
            break
    return items


def _node_of(item: Item) -> Node:
    if item.label != TEXT:
        return Node(item.curves)
    ring, reach = circular(0, 2 * np.pi), bounds(item.curves)[1] / 2 + 0.4 + 0.4j
    squarish = ring / np.maximum(np.abs(ring.real), np.abs(ring.imag)) ** 0.7
    return Node([stretched(squarish, reach.real / reach.imag) * reach.imag])


def _connection(author: Author, style: _Style, route: Points) -> list[Item]:
    """A connector, perhaps with writing beside it."""
    rng, length = author.rng, distances(route)[-1]
    shortfalls = min(style.shortfall, 0.12 * length) * rng.uniform(0.3, 1.7, 2) + rng.normal(0, 0.1, 2)
    route = trimmed(route, *shortfalls) + scatter(rng, 0.13)
    if len(route) < 6:
        route = route + rng.normal(0, 0.015 * min(length, 8), (len(route), 2)) @ (1, 1j)
    if rng.random() < style.arrow_share:
        is_reversed = style.routing == "free" and rng.random() < 0.25
        items = [author.arrow(route[::-1] if is_reversed else route, rng.random() < style.two_heads_share)]
    else:
        items = [author.connector(route[::-1] if rng.random() < 0.25 else route)]
    if rng.random() < style.tag_share:
        tag = author.tag() if rng.random() < 0.85 else author.word()
        delay = rng.choice([0.01, -0.01, 0.75, 50], p=(0.58, 0.17, 0.17, 0.08))
        items.append(author.along(route, tag)._replace(when=delay))
    return items
