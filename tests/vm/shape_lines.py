"""Print the demo's synthetic shapes as ink lines."""

from sketchd.ink.drawing import Drawing, Stroke
from sketchd.ink.lines import format_line
from sketchd.service.demo_recording import SHAPES, trace

for label, strokes in SHAPES.items():
    print(format_line(Drawing([Stroke(trace(corners)) for corners in strokes], label)))
