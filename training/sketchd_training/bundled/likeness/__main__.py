"""Rebuild what compares ink with taught examples: python -m sketchd_training.bundled.likeness OPEN_FOLDER

It is fitted to synthetic ink and the openly licensed sets alone. The context network reads the bundled
model's estimates, so after rebuilding that model, run this with --context-only.
"""

from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np
import typer

from sketchd.features.arrays import Floats
from sketchd.model.likeness import FOLDER, MANIFEST, Decision, LikenessManifest, NetworkName, manifest
from sketchd.model.onnx_part import OnnxPart
from sketchd_training.bundled.likeness.context import fit_context, labelled_rows
from sketchd_training.bundled.likeness.decision import fit_decision
from sketchd_training.bundled.likeness.description import fit_description
from sketchd_training.bundled.likeness.symbols import Symbols, real_tries, strays, symbols_from
from sketchd_training.synthesis.lookalikes import Tries
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.workers import in_parallel

_LOTS, _LOT_FAMILIES, _TURNS = 24, 200, 4
_HELD_OUT_FAMILIES = 600
_STRAYS = 2000
_TRIALS = 56


def rebuild(open_folder: Path, context_only: bool = False) -> None:
    ink = OpenInk.read(open_folder)
    fitted, held_out = real_tries(ink, np.random.default_rng(0))
    if not context_only:
        description = _description(ink, fitted)
        _store(_decision(description, held_out), "description", description)
    _store(manifest().decision, "context", fit_context(*labelled_rows(ink, held_out, _TRIALS, seed=0)))


def _description(ink: OpenInk, real: list[Tries]) -> bytes:
    lots = in_parallel(symbols_from, ((real[lot::_LOTS], _LOT_FAMILIES, _TURNS, lot) for lot in range(_LOTS)))
    symbols = Symbols(*map(np.concatenate, zip(*lots, strict=True)))
    return fit_description(symbols, strays(ink, _STRAYS, np.random.default_rng(1)))


def _decision(description: bytes, held_out: list[Tries]) -> Decision:
    network, symbols = OnnxPart(description), symbols_from(held_out, _HELD_OUT_FAMILIES, 1, seed=_LOTS)

    def described(rows: Floats) -> Floats:
        return network(rows.reshape(-1, rows.shape[-1]).astype(np.float32)).reshape(*rows.shape[:-1], -1)

    real, families = described(symbols.real), described(symbols.invented)
    return fit_decision(real, families, symbols.strokes, np.random.default_rng(2))


def _store(decision: Decision, name: NetworkName, network: bytes) -> None:
    (FOLDER / f"{name}.onnx").write_bytes(network)
    checksums = {path.stem: sha256(path.read_bytes()).hexdigest() for path in sorted(FOLDER.glob("*.onnx"))}
    stored = msgspec.convert({"decision": decision, "sha256": checksums}, LikenessManifest)
    (FOLDER / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(stored)) + b"\n")
    manifest.cache_clear()


if __name__ == "__main__":
    typer.run(rebuild)
