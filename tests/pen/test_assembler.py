import pytest

from pen.pen_scripts import DROP, assemble, device, frames, ink, line, names
from sketchd.pen.assembler import StrokeAssembler
from sketchd.pen.description import Axis
from sketchd.pen.events import ButtonChanged, PenDown, PenMoved, StrokeCancelled
from sketchd.pen.settings import PenOptions

AT_10_20 = {"x": 100, "y": 200}


def fragments(events):
    return [event.fragment.xy.tolist() for event in events if isinstance(event, StrokeCancelled)]


def test_each_frame_in_contact_gives_a_point_from_the_values_so_far():
    down, up = assemble(
        {"pen": 1, "x": 5, "y": 200}, {"touch": 1, "x": 100}, {"y": 300}, {"touch": 0, "x": 0}
    )
    assert down == PenDown(10, 10, 20)
    assert up.stroke.points() == [[10, 20, 10], [10, 30, 20]]
    assert up.t_ms == 30


def test_moves_come_only_when_wanted():
    script = line((0, 0), (100, 200))
    assert names(assemble(*script)) == ["PenDown", "PenUp"]
    assert assemble(*script, moves=True)[1:-1] == [PenMoved(10, 10, 20)]


def test_hovering_draws_nothing_even_with_pressure():
    assert assemble({"pen": 1} | AT_10_20, {"x": 300, "pressure": 400}, {"pen": 0}) == []


def test_leaving_range_ends_a_stroke_without_its_zeroed_position():
    events = assemble({"pen": 1, "touch": 1} | AT_10_20, {"pen": 0, "x": 0, "y": 0}, {})
    assert ink(events) == [[[10, 20]]]


@pytest.mark.parametrize("tools", [{"rubber": 1}, {"rubber": 1, "pen": 1}])
def test_the_eraser_gives_a_path_and_no_ink(tools):
    (erased,) = assemble(tools, *line((100, 200), (300, 200)), moves=True)
    assert erased.path.xy.tolist() == [[10, 20], [30, 20]]


def test_an_eraser_button_pressed_mid_stroke_ends_the_ink():
    events = assemble({"pen": 1, "touch": 1} | AT_10_20, {"pen": 0, "rubber": 1, "x": 300}, {"touch": 0})
    assert names(events) == ["PenDown", "PenUp", "Erased"]
    assert ink(events) == [[[10, 20]]]


@pytest.mark.parametrize("tool", ["finger", "mouse"])
def test_other_tools_on_a_pens_node_do_not_draw(tool):
    assert assemble({tool: 1}, *line((100, 200), (300, 200))) == []


def test_a_button_does_not_disturb_the_stroke_and_is_released_at_the_end():
    events = assemble({"touch": 1} | AT_10_20, {"stylus2": 1}, {"touch": 0})
    assert names(events) == ["PenDown", "ButtonChanged", "PenUp", "ButtonChanged"]
    assert events[1::2] == [ButtonChanged(10, "stylus2", True), ButtonChanged(20, "stylus2", False)]


def test_contact_with_no_position_is_told_once():
    silent = device(x=Axis(0, 2000, value=0), y=Axis(0, 1000, value=0))
    assert names(assemble(*[{"touch": 1}, {"touch": 0}] * 2, description=silent)) == ["no_position"]


def test_an_axis_that_never_changes_keeps_its_starting_value():
    description = device(x=Axis(0, 2000, resolution=10, value=70))
    assert ink(assemble({"touch": 1, "y": 10}, {"y": 90}, description=description)) == [[[7, 1], [7, 9]]]


def test_a_stroke_does_not_jump_to_a_second_finger():
    events = assemble(
        {"tracking": 7, "finger": 1, "touch": 1} | AT_10_20,
        {"slot": 1, "tracking": 8},
        {"slot": 0, "tracking": -1, "x": 1900},
        {"slot": 1, "tracking": -1, "touch": 0},
        {"slot": 0, "tracking": 9, "touch": 1, "x": 500},
        description=device("touch finger"),
    )
    assert ink(events) == [[[10, 20], [10, 20]], [[50, 20]]]


def test_a_pen_that_is_never_lifted_gives_strokes_of_bounded_length(monkeypatch):
    monkeypatch.setattr("sketchd.pen.assembler.MAX_REQUEST_POINTS", 4)
    events = assemble(*line(*[(10 * step, 0) for step in range(10)]))
    assert [[x for x, _ in stroke] for stroke in ink(events)] == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]]


def test_unplugging_cancels_the_stroke():
    assembler = StrokeAssembler(device(), PenOptions())
    assert names(assembler.feed(frames({"touch": 1} | AT_10_20))) == ["PenDown"]
    (cancelled,) = assembler.finish("detached")
    assert cancelled.reason == "detached"


class TestPressure:
    @staticmethod
    def lengths(pressures, **settings):
        script = [{"pressure": pressure} for pressure in pressures]
        script[0] |= {"pen": 1} | AT_10_20
        return [len(stroke) for stroke in ink(assemble(*script, **settings))]

    def test_two_thresholds_keep_a_light_stroke_whole(self):
        assert self.lengths([0, 40, 60, 20, 60, 5, 40, 0], contact="pressure") == [3]

    def test_a_worn_nib_does_not_draw_while_it_hovers(self):
        assert self.lengths([200, 200, 600, 600, 200, 200], contact="pressure") == [2]

    def test_the_allowance_for_a_worn_nib_falls_when_less_is_seen(self):
        assert self.lengths([300, 100, 250, 100], contact="pressure") == [1]

    def test_a_pen_that_arrives_pressed_hard_is_not_worn(self):
        assert self.lengths([700, 700, 0], contact="pressure") == [2]

    def test_a_device_with_no_touch_key_needs_no_setting(self):
        assert self.lengths([0, 500, 500, 0], description=device("pen")) == [2]

    def test_a_device_with_no_pressure_falls_back_and_says_so(self):
        events = assemble(*line((0, 0)), description=device(pressure=None), contact="pressure")
        assert names(events) == ["no_pressure", "PenDown", "PenUp"]


class TestLostEvents:
    BEFORE = ({"pen": 1, "touch": 1, "pressure": 500} | AT_10_20,)

    def test_neither_side_counts_as_a_stroke_but_the_next_does(self):
        after = [{"x": 900, "pressure": 400}, {"y": 900}, {"touch": 0}]
        events = assemble(*self.BEFORE, DROP, *after, *line((10, 10)))
        assert fragments(events) == [[[10, 20]], [[90, 90]]]  # and no point has the stale y
        assert ink(events) == [[[1, 1]]]

    def test_a_lost_lift_does_not_turn_hovering_into_ink(self):
        events = assemble(*self.BEFORE, DROP, {"x": 900, "y": 900}, {"x": 950})
        assert names(events) == ["PenDown", "StrokeCancelled", "events_dropped"]

    def test_the_frame_that_was_cut_gives_no_point(self):
        events = assemble(*self.BEFORE, DROP | {"x": 900, "y": 900, "pressure": 400}, {"touch": 0})
        assert fragments(events) == [[[10, 20]]]

    def test_a_stroke_that_lands_straight_afterwards_is_whole(self):
        assert ink(assemble(*self.BEFORE, DROP, *line((10, 10)))) == [[[1, 1]]]

    def test_an_eraser_whose_leaving_was_lost_gives_way_to_the_pen(self):
        assert ink(assemble({"rubber": 1}, DROP, {"pen": 1}, *line((10, 10)))) == [[[1, 1]]]

    def test_a_button_is_not_left_held(self):
        events = assemble({"stylus": 1}, DROP, {}, {"stylus": 1}, {"stylus": 0})
        assert [event.pressed for event in events if isinstance(event, ButtonChanged)] == [True, False] * 2


def test_a_lift_in_a_frame_that_the_kernel_cut_short_is_no_unplugging():
    *events, (seconds, *report, _) = frames({"touch": 1, "x": 10, "y": 10}, {"x": 20}, {"x": 30, "touch": 0})
    assembler = StrokeAssembler(device(), PenOptions(), live=True)
    assert ink(assembler.feed([*events, (seconds, *report, 1)])) == [[[1, 1], [2, 1]]]
