import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.datasets import make_blobs

from sketchd.errors import ModelError
from sketchd.model.onnx_part import OnnxPart
from sketchd_export import export as exporting
from sketchd_export.checkpoint import Checkpoint
from sketchd_export.converters import CONVERTERS, to_onnx
from sketchd_export.estimators import network
from sketchd_export.estimators.calibration import FusionSvm, PlattScaling, Softmax, fit_sharpness
from sketchd_export.estimators.svms import KernelSvm, NoveltySvm, PairwiseSvm


def blobs(classes, columns):
    rows, targets = make_blobs(400, columns, centers=classes, cluster_std=5, random_state=0)
    return rows.astype(np.float32), targets


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "estimator", [*(kind() for kind in CONVERTERS), PairwiseSvm(kernel="linear")], ids=repr
)
def test_onnx_agrees_with_scikit_learn(estimator, classes):
    columns = {FusionSvm: 2 * classes, PlattScaling: classes * (classes - 1) // 2}.get(
        type(estimator), classes
    )
    rows, targets = blobs(classes, columns)
    content = to_onnx(estimator.fit(rows[:300], targets[:300]))
    expected = estimator.decision_function(rows[300:])
    assert np.ptp(expected, axis=0).min() > 0.01
    assert_allclose(OnnxPart(content)(rows[300:]), expected, rtol=0, atol=1e-3)
    assert not any("SVM" in node.op_type for node in onnx.load_from_string(content).graph.node)


@pytest.mark.parametrize("classes", [2, 4])
def test_scores_favour_the_right_class(classes):
    rows, targets = blobs(classes, 12)
    assert (KernelSvm().fit(rows, targets).decision_function(rows).argmax(axis=1) == targets).mean() > 0.95
    first_pair = PairwiseSvm().fit(rows, targets).decision_function(rows)[:, 0]
    assert first_pair[targets == 0].mean() > 0.5 > -0.5 > first_pair[targets == 1].mean()


def test_a_network_learns_in_chunks_that_lack_outcomes_and_leaves_its_rows_alone(monkeypatch):
    rows, targets = blobs(3, 12)
    given, targets = rows.copy(), np.array([0, 1, 3])[targets]
    monkeypatch.setattr(network, "_BATCH", 32)
    monkeypatch.setattr(network, "_CHUNK", 128)
    chances = network.Network(passes=3, outcomes=5).fit(rows, targets).decision_function(rows)
    assert chances.shape == (400, 5)
    assert (chances.argmax(axis=1) == targets).mean() > 0.9
    assert_array_equal(rows, given)


def test_the_one_class_svm_filters_out_about_nu_of_new_rows_however_few_it_saw():
    rows, targets = blobs(3, 30)
    svm = NoveltySvm(nu=0.05).fit(rows[:60], targets[:60])
    assert 0.01 < (svm.decision_function(rows[60:]) < 0).mean() < 0.12
    assert (svm.decision_function(2 * rows) < 0).all()


def test_calibration_recovers_the_true_sharpness():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(20_000, 4))
    targets = rng.multinomial(1, softmax(3 * scores, axis=1)).argmax(axis=1)
    assert fit_sharpness(scores, targets) == pytest.approx(3, rel=0.05)


def test_fusion_trusts_the_view_that_knows():
    rng = np.random.default_rng(0)
    targets = rng.integers(3, size=500)
    rows = np.hstack((rng.normal(size=(500, 3)), np.eye(3)[targets] + rng.normal(0, 0.2, (500, 3))))
    assert (FusionSvm().fit(rows, targets).decision_function(rows).argmax(axis=1) == targets).mean() > 0.98


def test_export_refuses_a_mismatch_and_writes_nothing(tmp_path, monkeypatch, bundled):
    rows, targets = blobs(3, 3)
    fitted, other = Softmax().fit(rows, targets), Softmax().fit(rows, rows.argmax(axis=1))
    monkeypatch.setattr(exporting, "to_onnx", lambda _: to_onnx(other))
    with pytest.raises(ModelError, match=r"fusion differs by .* between ONNX and scikit-learn"):
        exporting.export(
            Checkpoint(bundled.manifest, {}, {"fusion": fitted}, {"fusion": rows}), tmp_path / "out"
        )
    assert not list(tmp_path.iterdir())
