"""sketchd turns a pen into a stream of recognised symbols."""

import os

__version__ = "0.2.0"

# ONNX Runtime reports on its use over the network, unless this is set by the time anything imports it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
