"""What a release wrote must go on giving the same scores. Never rebuild these files: add a folder instead.

Each folder in `released` holds models fitted by that release. Beside each model are the tables that the
release computed with it for `ink.ndjson`, which is synthetic. How groups are proposed and chosen may change.
"""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sketchd.features.context import Proposal
from sketchd.features.group_blocks import PlacedGroups
from sketchd.features.groups import Groups
from sketchd.features.pieces import cut, measure, times_ms
from sketchd.features.sheet import Sheet
from sketchd.ink.lines import read_lines
from sketchd.model.folder import copy_model, load_model
from sketchd.page.reading.estimation import ContextEstimator
from sketching import recognized

RELEASED = Path(__file__).parent / "released"
MODELS = "0.1.0/default", "0.1.0/arandjelovic-sezgin", "0.1.0/jiang-sun", "0.2.0/bundled"


def tables_of(model):
    """Of every step, network and rule, for runs of one to three units and a group with a late stroke."""
    kind, sheet = model.manifest.recipe.units, Sheet()
    strokes = [stroke for drawing in read_lines(RELEASED / "ink.ndjson") for stroke in drawing.strokes]
    pieces = cut(strokes, range(len(strokes)), kind)[:24]
    units = sheet.add(measured := measure(pieces, kind), times_ms(pieces))
    estimator = ContextEstimator(model, sheet)
    estimator.update(units)
    context = estimator.context

    proposals = [Proposal(tuple(units[at : at + 1 + at % 3]), -1.0) for at in range(0, len(units) - 2, 2)]
    proposals.append(Proposal((units[1], units[2], units[6]), -3.0, early=2))
    members = [each.units for each in proposals]
    groups = Groups(measured, np.concatenate(members) - 1, np.array([*map(len, members)]))
    tables = model.tables(groups) | {"affinities": context.affinities[units], "roles": context.roles[units]}
    for name, placed in ("alone", None), ("placed", PlacedGroups(context, proposals)):
        tables[f"{name}-gain"], tables[f"{name}-confidence"] = model.judge(model.shapes(groups), placed)
    return tables


@pytest.mark.parametrize("name", MODELS)
def test_every_step_of_a_released_model_gives_the_same_table(name):
    now = tables_of(load_model(RELEASED / name))
    with np.load(RELEASED / f"{name}.npz") as then:
        assert now.keys() == then.keys()
        for step, table in now.items():
            # Processors round float32 differently, and the logarithm of a tiny probability magnifies that.
            assert_allclose(table, then[step], rtol=2e-3, atol=5e-3, err_msg=step)


@pytest.mark.parametrize("name", MODELS)
def test_a_released_model_keeps_its_id_when_copied_and_reads_pages(name, tmp_path):
    copy_model(RELEASED / name, tmp_path)
    assert load_model(tmp_path).id == load_model(RELEASED / name).id
    assert all(recognized("--model", tmp_path, RELEASED / "ink.ndjson"))
