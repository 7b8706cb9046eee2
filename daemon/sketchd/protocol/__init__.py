"""What travels between the daemon and its clients. docs/protocol.md tells the same in prose."""

# ruff: noqa: F403
from sketchd.protocol.events import *
from sketchd.protocol.limits import *
from sketchd.protocol.refusals import *
from sketchd.protocol.requests import *
from sketchd.protocol.symbols import *
from sketchd.protocol.values import *
