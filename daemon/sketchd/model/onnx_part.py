"""Run one exported estimator."""

import os

import onnxruntime

from sketchd.features.arrays import Floats

INPUT, OUTPUT = "rows", "scores"


class OnnxPart:
    """float32 rows in, one row of scores for each out."""

    def __init__(self, content: bytes) -> None:
        options = onnxruntime.SessionOptions()
        # By default there is a thread for each core, and they spin while they wait.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.inter_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # an arena would keep the largest batch's memory for good
        # There is nothing to fuse in a few matrix products, and the optimiser's code would stay in memory.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4  # errors reach us as exceptions
        # By way of a file in memory, since a session keeps a copy of any bytes that it is given.
        with os.fdopen(os.memfd_create("onnx"), "wb", buffering=0) as file:
            file.write(content)
            path = f"/proc/self/fd/{file.fileno()}"
            self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def __call__(self, rows: Floats) -> Floats:
        scores: Floats = self._session.run([OUTPUT], {INPUT: rows})[0]
        return scores
