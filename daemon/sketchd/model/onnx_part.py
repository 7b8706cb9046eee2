"""Run one exported estimator."""

from functools import partial
from pathlib import Path

import onnxruntime

from sketchd.features.arrays import Floats

INPUT, OUTPUT = "rows", "scores"


class OnnxPart:
    """float32 rows in, one row of scores for each out."""

    def __init__(self, graph: bytes | Path) -> None:
        # There is nothing to fuse in a few matrix products, and the optimiser's code would stay in memory.
        self._session = open_session(graph, optimise=False)
        # The Python wrapper's checks take as long as a small network does, and the session repeats them.
        self._run = getattr(self._session, "_sess", self._session).run

    def __call__(self, rows: Floats) -> Floats:
        scores: Floats = self._run([OUTPUT], {INPUT: rows}, None)[0]
        return scores


def open_session(graph: bytes | Path, *, optimise: bool) -> onnxruntime.InferenceSession:
    """A file is better, since ONNX Runtime keeps a copy of any bytes that it is given."""
    options = onnxruntime.SessionOptions()
    # By default there is a thread for each core, and they spin while they wait.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # an arena would keep the largest batch's memory for good
    options.enable_mem_pattern = False  # it would keep a plan for each size of batch
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4  # errors reach us as exceptions
    start = partial(onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])
    if isinstance(graph, bytes):
        return start(graph)
    with graph.open("rb") as file:  # by number, since it takes only names that are UTF-8
        return start(f"/proc/self/fd/{file.fileno()}")
