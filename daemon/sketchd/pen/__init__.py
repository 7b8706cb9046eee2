"""From a stylus, or a recording of one, to strokes in millimetres.

The daemon enters through `source.PenSource`, and commands that read files through `files.read_drawings`.
"""
