"""What tidying changes, and what it must leave alone."""

import numpy as np
import pytest
from msgspec.structs import replace

from render.sketches import Sketch, flowchart, gallery
from sketchd.render.describing import describe
from sketchd.render.formats.xopp import replacements
from sketchd.render.neighbours import touching
from sketchd.render.plane import Box
from sketchd.render.tidying import tidy
from sketchd.render.tidying.agreement import Leeway, agree


def graph_of(diagram):
    return {(*(end and end.name for end in each.ends), each.heads) for each in diagram.connectors}


def on_page(diagram, points):
    return diagram.on_page(np.array(points))


def test_shapes_that_are_nearly_in_line_or_alike_become_so():
    start, choice, result, other = (node.box for node in flowchart().tidied().nodes)
    assert [choice.centre.real, result.centre.real] == pytest.approx([start.centre.real] * 2)
    assert other.centre.imag == pytest.approx(choice.centre.imag)
    assert other.size == pytest.approx(start.size)


def test_the_layout_stays():
    page = flowchart()
    for drawn, tidied in zip(describe(page.symbols, page.strokes).nodes, page.tidied().nodes, strict=True):
        assert abs(tidied.box.centre - drawn.box.centre) < 0.1 * abs(drawn.box.size)


def test_differences_that_were_meant_stay():
    page = Sketch()
    (
        page.shape("rectangle", 0),
        page.shape("rectangle", 60 + 200j, 170 + 90j),
        page.arrow(0, 1, 35j, 60 + 150j),
    )
    diagram = page.tidied()
    assert on_page(diagram, [node.box.centre for node in diagram.nodes]) == pytest.approx(
        [0, 60 + 200j], abs=0.5
    )
    assert [node.box.size * diagram.pixel for node in diagram.nodes] == pytest.approx(
        [120 + 60j, 170 + 90j], abs=1
    )
    assert not diagram.connectors[0].is_square


def test_the_bars_of_a_chart_keep_their_heights():
    page, heights = Sketch(), [100, 108, 95]
    page.line(None, None, -50, 300)
    for index, height in enumerate(heights):
        page.shape("rectangle", 100 * index - 0.5j * height, complex(50, height + 2))
    diagram = page.tidied()
    assert [node.box.size.imag * diagram.pixel - 2 for node in diagram.nodes] == pytest.approx(heights, abs=1)


def test_legs_are_level_and_meet_the_middles_of_sides():
    diagram = flowchart().tidied()
    start, choice, _, other = (node.box for node in diagram.nodes)
    assert all(connector.is_square for connector in diagram.connectors)
    assert diagram.connectors[2].route == pytest.approx(
        [choice.centre + choice.size.real / 2, other.centre - other.size.real / 2]
    )
    assert diagram.connectors[3].route[-1] == pytest.approx(start.centre + start.size.real / 2)


def test_heads_are_of_one_size():
    page = flowchart()
    drawn, tidied = (
        [abs(barb[0] - barb[1]) for connector in diagram.connectors for barb in connector.barbs()]
        for diagram in (describe(page.symbols, page.strokes), page.tidied())
    )
    assert max(drawn) > 1.5 * min(drawn)
    assert tidied == pytest.approx([tidied[0]] * 4)


def test_arrows_side_by_side_stay_apart():
    page = Sketch()
    page.shape("rectangle", 0), page.shape("rectangle", 200j)
    page.arrow(0, 1, -15 + 35j, -15 + 165j), page.arrow(1, 0, 15 + 165j, 15 + 35j)
    diagram = page.tidied()
    assert on_page(diagram, [each.tip(0) for each in diagram.connectors]).real == pytest.approx(
        [-15, 15], abs=1
    )


def test_a_curve_stays_a_curve_between_its_shapes():
    page = Sketch()
    page.shape("ellipse", 0, 60 + 60j), page.shape("ellipse", 300, 60 + 60j)
    page.line(0, 1, *(150 + 160j - 215j * np.exp(1j * np.linspace(-0.6, 0.6, 30))), label="arc")
    diagram = page.tidied()
    shaft = on_page(diagram, diagram.connectors[0].shaft())
    assert [abs(shaft[0]), abs(shaft[-1] - 300), shaft.imag.min()] == pytest.approx([30, 30, -55], abs=2)


def test_an_end_at_text_is_bound_and_stays_where_it_is():
    page = Sketch()
    page.shape("rectangle", 0), page.text(300), page.arrow(0, 1, 65, 220)
    diagram = page.tidied()
    assert graph_of(diagram) == {("0", "1", 1)}
    assert on_page(diagram, diagram.connectors[0].route) == pytest.approx([60, 220], abs=1.5)


def test_a_stray_line_is_not_stretched_to_a_distant_shape():
    page = Sketch()
    page.shape("rectangle", 0), page.line(0, None, 80j, 300j)
    diagram = page.tidied()
    assert on_page(diagram, diagram.connectors[0].route) == pytest.approx([80j, 300j], abs=1)


def test_a_line_with_a_loose_end_keeps_a_slope_that_a_connector_would_lose():
    page = Sketch()
    page.shape("rectangle", 0), page.line(0, None, 31j, 40 + 230j)
    diagram = page.tidied()
    assert on_page(diagram, diagram.connectors[0].route)[-1] == pytest.approx(40 + 230j, abs=1)


@pytest.mark.parametrize(("drawn_end", "tidied_end"), [(600 + 6j, 600 + 3j), (600 + 40j, 600 + 40j)])
def test_in_place_a_line_is_levelled_only_if_it_hardly_moves(drawn_end, tidied_end):
    page = Sketch()
    page.shape("rectangle", 500j), page.line(None, None, 0, drawn_end)
    tidy(diagram := describe(page.symbols, page.strokes), in_place=True)
    assert on_page(diagram, diagram.connectors[0].route)[-1] == pytest.approx(tidied_end, abs=1.5)


def test_in_place_a_doubtful_symbol_keeps_its_ink():
    page = Sketch()
    page.shape("rectangle", 0), page.shape("ellipse", 300)
    symbols = [replace(page.symbols[0], confidence=0.4), page.symbols[1]]
    assert [each.strokes for each in replacements(describe(symbols, page.strokes))] == [(1,)]


def trunk():
    """An arrow from 0 down to 1, and a box to the right."""
    page = Sketch()
    page.shape("rectangle", 0), page.shape("rectangle", 300j), page.shape("rectangle", 300 + 150j)
    page.arrow(0, 1, 35j, 265j)
    return page


@pytest.mark.parametrize(
    "draw",
    [
        lambda page: page.arrow(2, 1, 235 + 150j, 4 + 152j),
        lambda page: page.line(2, 1, 235 + 150j, 4 + 152j),
        lambda page: page.line(0, 2, 4 + 152j, 235 + 150j),
    ],
    ids=["arrow", "line", "line drawn backwards"],
)
def test_what_merges_into_an_arrow_follows_it_to_its_shape(draw):
    draw(page := trunk())
    diagram = page.tidied()
    assert graph_of(diagram) == {("0", "1", 1), ("2", "1", 1)}
    assert on_page(diagram, diagram.connectors[1].route) == pytest.approx([240 + 150j, 150j, 270j], abs=1.5)


def test_an_arrow_that_branches_from_another_starts_at_its_shape():
    (page := trunk()).arrow(0, 2, 3 + 150j, 235 + 150j)
    diagram = page.tidied()
    assert on_page(diagram, diagram.connectors[1].route) == pytest.approx([30j, 150j, 240 + 150j], abs=1.5)


def test_a_plain_line_between_shapes_gets_no_head():
    (page := trunk()).line(1, 2, 65 + 300j, 300 + 300j, 300 + 185j)
    assert ("1", "2", 0) in graph_of(page.tidied())


@pytest.mark.parametrize("is_recognised", [True, False])
def test_an_arrow_that_was_drawn_leg_by_leg_is_one_arrow(is_recognised):
    page = Sketch()
    page.shape("rectangle", 0), page.shape("rectangle", 300j), page.arrow(None, 1, 203 + 302j, 65 + 300j)
    for source, *leg in (0, 64, 200), (None, 201 + 297j, 202 + 3j):
        page.line(source, None, *leg) if is_recognised else page.ink(*leg)
    diagram = page.tidied()
    assert (graph_of(diagram), diagram.marks) == ({("0", "1", 1)}, [])
    assert on_page(diagram, diagram.connectors[0].route) == pytest.approx(
        [60, 201, 201 + 300j, 60 + 300j], abs=2
    )


def test_a_stroke_that_leads_to_no_shape_is_not_taken_into_an_arrow():
    page = Sketch()
    page.shape("rectangle", 0), page.arrow(None, 0, 200, 65), page.ink(202, 200 + 200j)
    assert len(page.tidied().marks) == 1


def test_a_short_arrow_is_joined_by_the_tip_that_is_nearer():
    page = Sketch()
    page.shape("rectangle", 0), page.arrow(0, None, 95, 63, barb=8)
    assert graph_of(page.tidied()) == {(None, "0", 1)}


@pytest.mark.parametrize(("place", "heads"), [(2, 1), (0, 0)], ids=["in the flow", "before its start"])
def test_a_line_among_arrows_gets_a_head_only_if_the_flow_needs_one(place, heads):
    page = Sketch()
    for row in range(6):
        page.shape("rectangle", 150j * row)
    for row in range(5):
        top, bottom = 150j * row + 35j, 150j * row + 115j
        page.line(row + 1, row, bottom, top) if row == place else page.arrow(row, row + 1, top, bottom)
    ends = (str(place), str(place + 1))[:: 1 if heads else -1]
    assert (*ends, heads) in graph_of(page.tidied())


def test_handwriting_that_runs_through_two_shapes_is_shared_between_them():
    page = Sketch()
    page.shape("rectangle", 0), page.shape("rectangle", 200), page.arrow(0, 1, 65, 135)
    page.symbol("text", [-30 - 6j, 6j, 30 - 6j], [170 - 6j, 200 + 6j, 230 - 6j], parent=2)
    diagram = page.tidied()
    assert [[len(text.ink) for text in owner.texts] for owner in diagram.owners()] == [[1], [1], []]


def test_wires_join_gates_by_way_of_corners_and_dots():
    page = Sketch()
    page.shape("AND", 0), page.shape("OR", 400 - 100j), page.shape("NOT", 400 + 100j), page.text(-200)
    for route in (
        [62, 200],
        [202 - 2j, 200 - 100j, 338 - 100j],
        [130 + 3j, 130 + 100j, 338 + 100j],
        [-165, -62],
    ):
        page.symbol("wire", route)
    diagram = page.tidied()
    labels = {frozenset(end.symbol.label for end in wire.ends) for wire in diagram.connectors}
    assert len(diagram.connectors) == 4
    assert labels == {
        frozenset({"text", "AND"}),
        *(frozenset({"junction", gate}) for gate in ("AND", "OR", "NOT")),
    }


def test_shapes_that_editors_have_are_found_at_any_angle():
    page = gallery()
    for node in describe(page.symbols, page.strokes).nodes:
        if node.form and (vertices := node.symbol.geometry.vertices):
            corners = describe(page.symbols, page.strokes).on_page(node.form.lines()[0])
            assert max(np.abs(corners - complex(*vertex)).min() for vertex in vertices) < 0.5
    formless = {node.symbol.label for node in page.tidied().nodes if not node.form}
    assert formless == {"star", "process"}


def test_agreement_does_not_run_along_a_chain():
    values = agree([Leeway(value, value - 1, value + 1, reach=5) for value in range(20)])
    assert np.abs(np.subtract(values, range(20))).max() <= 1
    assert len(set(values)) <= 10


def test_the_boxes_that_touch_are_those_that_brute_force_finds():
    rng = np.random.default_rng(0)
    lows, sizes = (
        rng.uniform(-2000, 2000, (2, 200, 2)) @ (1, 1j),
        2 ** rng.uniform(0, 10, (2, 200, 2)) @ (1, 1j),
    )
    probes, boxes = (
        list(map(Box, low.tolist(), (low + size).tolist())) for low, size in zip(lows, sizes, strict=True)
    )

    def touch(a, b):
        return all(part(a.low) <= part(b.high) and part(b.low) <= part(a.high) for part in (np.real, np.imag))

    expected = [[index for index, box in enumerate(boxes) if touch(probe, box)] for probe in probes]
    assert sum(map(len, expected)) > 100
    assert touching(probes, boxes) == expected
