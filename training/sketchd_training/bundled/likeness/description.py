"""Fit the description network. This is the only step that needs PyTorch.

Each drawing must pick out another try at its symbol from among hundreds, which include its near relation.
With that try taken away it must answer "none", and so must words and scribbles.
"""

from io import BytesIO

import torch
from torch import Tensor, nn

from sketchd.features.arrays import Floats
from sketchd.model.likeness import similarity
from sketchd.model.onnx_part import INPUT, OUTPUT
from sketchd_training.bundled.likeness.symbols import Symbols, view_widths
from sketchd_training.synthesis.lookalikes import TRIES

# The settings were chosen on real gestures: see docs/teaching.md. Longer fits, or less noise and decay,
# learn details of this ink that other ink does not share.
_STEPS = 1800
_TOP_RATE, _DECAY = 3e-3, 0.3
_NOISE = 0.4  # standard deviations, added to the inputs
_VIEW_WEIGHTS = 1, 0.7, 1.2, 1.4, 1.2
_HIDDEN, _VECTOR = (384, 256), 96
_REAL, _FAMILIES, _STRAYS = 208, 88, 32  # in a batch, with one set of plain strokes
_PLAIN_SETS, _PLAIN_WEIGHT = 3, 0.3  # more of those, which only have to match
_SHARPNESS, _EVEN_SIMILARITY = 14, 0.55  # these make log odds for the loss; the decision is fitted later
_LEAST_BIAS = -0.18  # with no bound, a circle or a line would not even match itself
_BIAS_WEIGHT = 1.4  # once fitted, since real intricate symbols vary more than these do, and plain ones less


class Description(nn.Module):  # type: ignore[misc]
    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        # One scale serves a whole view, so that a cell of a map that is seldom inked stays quiet.
        scales = [
            (weight / view.std(dim=0).mean()).expand(view.shape[1])
            for weight, view in zip(_VIEW_WEIGHTS, sample.split(view_widths(), dim=1), strict=True)
        ]
        self.register_buffer("mean", sample.mean(dim=0))
        self.register_buffer("scale", torch.cat(scales))
        first, second = _HIDDEN
        self.layers = nn.Sequential(
            nn.Linear(sample.shape[1], first),
            nn.ReLU(),
            nn.Linear(first, second),
            nn.ReLU(),
            nn.Linear(second, 1 + _VECTOR),
        )

    def forward(self, rows: Tensor) -> Tensor:
        rows = (rows - self.mean) * self.scale
        if self.training:  # uniform noise, which is quicker to draw than Gaussian
            rows = rows + (torch.rand_like(rows) - 0.5) * (_NOISE * 12**0.5)
        values = self.layers(rows)
        least_bias = _LEAST_BIAS * (1 if self.training else _BIAS_WEIGHT)
        return torch.cat((least_bias * values[:, :1].sigmoid(), nn.functional.normalize(values[:, 1:])), 1)


def fit_description(symbols: Symbols, strays: Floats) -> bytes:
    """Returns the network as ONNX."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # they are slow
    real, invented, plain, stray_rows = map(
        torch.from_numpy, (symbols.real, symbols.invented, symbols.plain, strays)
    )
    network = Description(_some(invented, 2000).flatten(0, 2))
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _TOP_RATE, _STEPS, pct_start=0.1, cycle_momentum=False
    )
    for _ in range(_STEPS):
        tries = torch.randperm(TRIES)[:2]
        batch = torch.cat((_some(real, _REAL), _some(invented, _FAMILIES).flatten(0, 1), _some(plain, 1)[0]))
        examples, queries = batch[:, tries].unbind(1)
        described = network(torch.cat((examples, queries, _some(stray_rows, _STRAYS))))
        pairs = network(_some(plain, _PLAIN_SETS)[:, :, tries].flatten(0, 2))
        optimiser.zero_grad()
        loss = _loss(described[: len(batch)], described[len(batch) :]) + _plain_loss(pairs[::2], pairs[1::2])
        loss.backward()
        optimiser.step()
        schedule.step()
    return _to_onnx(network.eval())


def _some(rows: Tensor, count: int) -> Tensor:
    return rows[torch.randint(len(rows), (count,))].float()


def _loss(examples: Tensor, queries: Tensor) -> Tensor:
    """The first queries are tries at the examples' symbols, in the same order. The rest are strays."""
    log_odds = _log_odds(examples, queries)
    wrong_odds = log_odds.exp().masked_fill(torch.eye(*log_odds.shape, dtype=torch.bool), 0)
    accepted = wrong_odds.sum(dim=1).log1p()
    missed = nn.functional.softplus(accepted[: len(examples)] - log_odds.diagonal())
    return missed.mean() + accepted.mean()


def _plain_loss(examples: Tensor, queries: Tensor) -> Tensor:
    """Swipes and circles are the commonest gestures, so a miss there counts for more."""
    return _PLAIN_WEIGHT * nn.functional.softplus(-_log_odds(examples, queries).diagonal()).mean()


def _log_odds(examples: Tensor, queries: Tensor) -> Tensor:
    return _SHARPNESS * (similarity(queries, examples) - _EVEN_SIMILARITY)


def _to_onnx(network: Description) -> bytes:
    content = BytesIO()
    torch.onnx.export(
        network,
        network.mean[None],
        content,
        input_names=[INPUT],
        output_names=[OUTPUT],
        dynamic_axes={INPUT: {0: "groups"}, OUTPUT: {0: "groups"}},
        dynamo=False,
    )
    return content.getvalue()
