"""Rebuild the writing network: python -m sketchd_training.bundled.writing OPEN_FOLDER

It learns from synthetic pages, whose letters and doodles are real ones from the openly licensed sets.
`train` copies it into each new model, so users' models know about handwriting without having seen much.
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from sketchd.features.arrays import Indices
from sketchd.features.neighbourhoods import AFTER, EARLIER, NEIGHBOUR_VALUES, OWN_VALUES
from sketchd.model.onnx_part import INPUT, OUTPUT
from sketchd_training.bundled.writing_rows import OUTCOMES, writing_rows
from sketchd_training.context.sheets import WRITING_NETWORK
from sketchd_training.workers import in_parallel

_LOTS, _LOT_STROKES = 2, 650_000
_STEPS = 13_000
_EASY_LOSS, _LEAST_CHANCE = 0.005, 0.15
_BATCH = 512
_TOP_RATE = 4e-3
_LABEL_WEIGHT = 0.15  # in the loss
_WIDTH = 64  # for each neighbour
# Noise keeps the network from relying on details in which synthetic ink differs from real ink.
_NOISE = 0.1  # standard deviations
_UNFINISHED_SHARE = 0.15  # of rows lose their later neighbours, as when the pen has only just drawn the unit
_EARLIER_END = OWN_VALUES + EARLIER * NEIGHBOUR_VALUES


class WritingNetwork(nn.Module):  # type: ignore[misc]
    """Each neighbour is read by the same layers, and the results are pooled (as in PointNet, Qi et al. 2017).

    They are read twice. The second time each is compared with the pool, which can hold such things as
    the size of the writing.
    """

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", sample.mean(dim=0))
        self.register_buffer("scale", 1 / sample.std(dim=0).clamp(min=0.2))
        wide = 2 * _WIDTH
        self.own = nn.Sequential(nn.Linear(OWN_VALUES, wide), nn.ReLU(), nn.Linear(wide, _WIDTH), nn.ReLU())
        self.earlier, self.later = nn.Linear(NEIGHBOUR_VALUES, _WIDTH), nn.Linear(NEIGHBOUR_VALUES, _WIDTH)
        self.places = nn.Parameter(torch.zeros(EARLIER + AFTER, _WIDTH))
        self.from_own, self.from_pool = nn.Linear(_WIDTH, _WIDTH), nn.Linear(3 * _WIDTH, _WIDTH)
        self.first, self.second = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.verdict = nn.Sequential(
            nn.Linear(5 * _WIDTH, wide),
            nn.ReLU(),
            nn.Linear(wide, _WIDTH),
            nn.ReLU(),
            nn.Linear(_WIDTH, len(OUTCOMES)),
        )

    def forward(self, rows: Tensor) -> Tensor:
        """Scores for each of OUTCOMES, since telling shapes apart teaches it what each is like."""
        given = rows[:, OWN_VALUES:].reshape(-1, EARLIER + AFTER, NEIGHBOUR_VALUES)
        exists = given.abs().amax(dim=2, keepdim=True).sign()
        count = exists.sum(dim=1) + 1
        rows = (rows - self.mean) * self.scale
        if self.training:
            rows = rows + _NOISE * torch.randn(len(rows), 1) * torch.randn(rows.shape[1])
        own = self.own(rows[:, :OWN_VALUES])
        earlier = self.earlier(rows[:, OWN_VALUES:_EARLIER_END].reshape(-1, EARLIER, NEIGHBOUR_VALUES))
        later = self.later(rows[:, _EARLIER_END:].reshape(-1, AFTER, NEIGHBOUR_VALUES))
        each = (torch.cat((earlier, later), dim=1) + self.places + self.from_own(own)[:, None]).relu()
        each = self.first(each).relu() * exists
        pool = torch.cat((own, each.amax(dim=1), each.sum(dim=1) / count), dim=1)
        each = (self.second(each) + self.from_pool(pool)[:, None]).relu() * exists
        return self.verdict(torch.cat((pool, each.amax(dim=1), each.sum(dim=1) / count), dim=1))


class Kinds(nn.Module):  # type: ignore[misc]
    """From the network's scores, the log odds of handwriting and of a shape, each against all else."""

    def forward(self, scores: Tensor) -> Tensor:
        writing, doodle, shape = scores[:, 0], scores[:, 1], scores[:, 2:].logsumexp(dim=1)
        kinds = torch.stack((writing, doodle, shape), dim=1)
        return torch.stack(
            (writing - kinds[:, 1:].logsumexp(dim=1), shape - kinds[:, :2].logsumexp(dim=1)), 1
        )


def fit(rows: NDArray[np.float16], outcomes: Indices, steps: int = _STEPS) -> WritingNetwork:
    """Most rows soon become easy. To save time, those are taken less often and weighted up."""
    torch.manual_seed(0)
    inputs, targets = torch.from_numpy(rows), torch.from_numpy(outcomes)
    network = WritingNetwork(inputs[:: 1 + len(rows) // 20_000].float())
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _TOP_RATE, steps, pct_start=0.08)
    chances = torch.ones(len(rows))
    for batch in islice(_batches(chances), steps):
        scores = network(_some_unfinished(inputs[batch].float()))
        kinds = torch.stack((targets[batch] == 0, targets[batch] > 1), dim=1).float()
        for_kinds = functional.binary_cross_entropy_with_logits(Kinds()(scores), kinds, reduction="none")
        for_labels = functional.cross_entropy(scores, targets[batch], reduction="none")
        weights = 1 / chances[batch]
        optimiser.zero_grad()
        (weights @ (for_kinds.mean(dim=1) + _LABEL_WEIGHT * for_labels) / weights.sum()).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        chances[batch] = (for_kinds.detach().mean(dim=1) / _EASY_LOSS).clamp(_LEAST_CHANCE, 1)
    network.eval()
    return network


def to_onnx(network: WritingNetwork) -> bytes:
    content, batched = BytesIO(), {name: {0: "units"} for name in (INPUT, OUTPUT)}
    names = {"input_names": [INPUT], "output_names": [OUTPUT]}
    torch.onnx.export(
        nn.Sequential(network, Kinds()).eval(),
        network.mean[None],
        content,
        **names,
        dynamic_axes=batched,
        dynamo=False,
    )
    return content.getvalue()


def _batches(chances: Tensor) -> Iterator[Tensor]:
    """Pass after pass, each of which takes a row with the chance that it has at the time."""
    while True:
        taken = (torch.rand(len(chances)) < chances).nonzero()[:, 0]
        yield from taken[torch.randperm(len(taken))].split(_BATCH)


def _some_unfinished(rows: Tensor) -> Tensor:
    """The first unit of a page keeps its neighbours, or a lone circle would be half a letter."""
    has_earlier = rows[:, OWN_VALUES : OWN_VALUES + NEIGHBOUR_VALUES].any(dim=1)
    is_unfinished = has_earlier & (torch.rand(len(rows)) < _UNFINISHED_SHARE)
    drawn = torch.where(is_unfinished, torch.randint(AFTER, (len(rows),)), AFTER)
    rows[:, _EARLIER_END:] *= torch.arange(AFTER).repeat_interleave(NEIGHBOUR_VALUES) < drawn[:, None]
    return rows


def rebuild(open_folder: Path) -> None:
    lots = in_parallel(writing_rows, ((open_folder, _LOT_STROKES, 100 + lot) for lot in range(_LOTS)))
    rows, outcomes = map(np.concatenate, zip(*lots, strict=True))
    WRITING_NETWORK.write_bytes(to_onnx(fit(rows, outcomes)))


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
