"""skl2onnx converters that write our estimators as matrix products.

ONNX Runtime's own SVM operator takes one row at a time, which is far slower for a stroke's candidates.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from onnx import TensorProto
from skl2onnx import convert_sklearn, update_registered_converter
from skl2onnx.common.data_types import FloatTensorType

from sketchd.features.arrays import Floats
from sketchd.model.onnx_part import INPUT, OUTPUT
from sketchd_export.estimators.base import Scorer
from sketchd_export.estimators.calibration import DecisionTable, FusionSvm, PlattScaling, Softmax
from sketchd_export.estimators.network import MAX_LOG_ODDS, Network, OddsNetwork
from sketchd_export.estimators.svms import KernelSvm, NoveltySvm, PairwiseSvm

_OPSET = 17


class _Graph:
    """Adds nodes to skl2onnx's container. Values go by name, and arrays become constants."""

    def __init__(self, scope: Any, container: Any) -> None:
        self._scope, self._container = scope, container

    def node(self, operator: str, *inputs: str | Floats | float, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(np.asarray(value)) for value in inputs]
        output: str = self._scope.get_unique_variable_name(operator.lower())
        self._container.add_node(operator, names, [output], name=output, op_version=_OPSET, **attributes)
        return output

    def affine(self, rows: str, weights: Floats, bias: Floats) -> str:
        return self.node("Gemm", rows, weights, bias)

    def rbf_kernel(self, rows: str, centres: Floats) -> str:
        """exp(-|row - centre|²) for each of `centres`."""
        near = self.affine(rows, 2 * centres.T, -(centres**2).sum(axis=1))
        return self.node("Exp", self.node("Sub", near, self.node("ReduceSumSquare", rows, axes=[1])))

    def _constant(self, array: Floats) -> str:
        name: str = self._scope.get_unique_variable_name("constant")
        self._container.add_initializer(
            name, TensorProto.FLOAT, array.shape, array.astype(np.float32).ravel()
        )
        return name


def _kernel_svm(graph: _Graph, svm: KernelSvm, rows: str) -> str:
    root_gamma = np.sqrt(svm.gamma)
    projection = svm.pca_.components_.T * root_gamma
    reduced = graph.affine(rows, svm.scale_[:, None] * projection, -svm.pca_.mean_ @ projection)
    kernel = graph.rbf_kernel(reduced, svm.landmarks_ * root_gamma)
    signs = [-1, 1] if len(svm.svm_.classes_) == 2 else 1
    weights, bias = svm.svm_.coef_.T * signs, svm.svm_.intercept_ * signs
    return graph.affine(kernel, svm.whitening_ @ weights, bias)


def _pairwise_svm(graph: _Graph, svm: PairwiseSvm, rows: str) -> str:
    svc = svm.svm_
    # LIBSVM stores, for each support vector, its coefficient against each of the other classes.
    owner = np.arange(len(svc.classes_)).repeat(svc.n_support_)
    pairs = combinations(range(len(svc.classes_)), 2)
    weights = np.column_stack(
        [svc.dual_coef_[j - 1] * (owner == i) + svc.dual_coef_[i] * (owner == j) for i, j in pairs]
    )
    sign = -1 if len(svc.classes_) == 2 else 1
    return _libsvm(graph, svm, rows, sign * weights, sign * svc.intercept_)


def _novelty_svm(graph: _Graph, svm: NoveltySvm, rows: str) -> str:
    return _libsvm(graph, svm, rows, svm.svm_.dual_coef_.T, np.array([-svm.threshold_]))


def _libsvm(graph: _Graph, svm: PairwiseSvm | NoveltySvm, rows: str, weights: Floats, bias: Floats) -> str:
    centred, vectors = graph.node("Sub", rows, svm.mean_), svm.svm_.support_vectors_
    if svm.svm_.kernel == "linear":
        return graph.affine(centred, (vectors * svm.scale_).T @ weights, bias)
    root_gamma = np.sqrt(svm.gamma)
    kernel = graph.rbf_kernel(graph.node("Mul", centred, svm.scale_ * root_gamma), vectors * root_gamma)
    return graph.affine(kernel, weights, bias)


def _softmax(graph: _Graph, softmax: Softmax, rows: str) -> str:
    return graph.node("Softmax", graph.node("Mul", rows, softmax.sharpness_), axis=1)


def _platt_scaling(graph: _Graph, platt: PlattScaling, rows: str) -> str:
    return graph.node("Sigmoid", graph.node("Add", graph.node("Mul", rows, platt.slopes_), platt.offsets_))


def _decision_table(graph: _Graph, table: DecisionTable, rows: str) -> str:
    return graph.node("MatMul", graph.node("Hardmax", rows, axis=1), table.table_)


def _fusion_svm(graph: _Graph, svm: FusionSvm, rows: str) -> str:
    weights = np.kron(svm.sharpness_ * svm.svm_.coef_.T, np.eye(len(svm.classes_)))
    return graph.node("Softmax", graph.node("MatMul", rows, weights), axis=1)


def _hidden_layers(graph: _Graph, network: Network, rows: str) -> tuple[str, Floats, Floats]:
    """Also gives the weights and bias of the last layer."""
    *hidden, (weights, bias) = zip(network.network_.coefs_, network.network_.intercepts_, strict=True)
    rows = graph.node("Div", graph.node("Sub", rows, network.scaler_.mean_), network.scaler_.scale_)
    for layer in hidden:
        rows = graph.node("Relu", graph.affine(rows, *layer))
    return rows, weights, bias


def _network(graph: _Graph, network: Network, rows: str) -> str:
    rows, weights, bias = _hidden_layers(graph, network, rows)
    if len(bias) == 1:  # with two outcomes the single output is the log odds of the second
        weights, bias = weights * [0, 1], bias * [0, 1]
    return graph.node("Softmax", graph.affine(rows, weights, bias), axis=1)


def _odds_network(graph: _Graph, odds: OddsNetwork, rows: str) -> str:
    rows, weights, bias = _hidden_layers(graph, odds, rows)
    if len(bias) > 1:  # with two targets the single output is the log odds already
        weights, bias = weights[:, 1:] - weights[:, :1], bias[1:] - bias[0]
    return graph.node("Clip", graph.affine(rows, weights, bias), -MAX_LOG_ODDS, MAX_LOG_ODDS)


CONVERTERS: dict[type[Scorer], Callable[[_Graph, Any, str], str]] = {
    KernelSvm: _kernel_svm,
    PairwiseSvm: _pairwise_svm,
    NoveltySvm: _novelty_svm,
    Softmax: _softmax,
    PlattScaling: _platt_scaling,
    DecisionTable: _decision_table,
    FusionSvm: _fusion_svm,
    Network: _network,
    OddsNetwork: _odds_network,
}


def to_onnx(estimator: Scorer) -> bytes:
    name = type(estimator).__name__
    update_registered_converter(type(estimator), name, _declare_shape, _convert, parser=_parse)
    inputs = [(INPUT, FloatTensorType([None, estimator.n_features_in_]))]
    content: bytes = convert_sklearn(estimator, name, inputs, target_opset=_OPSET).SerializeToString()
    return content


def _parse(scope: Any, model: Scorer, inputs: Any, custom_parsers: Any = None) -> Any:
    operator = scope.declare_local_operator(type(model).__name__, model)
    operator.inputs = inputs
    operator.outputs.append(scope.declare_local_variable(OUTPUT, FloatTensorType()))
    return operator.outputs


def _declare_shape(operator: Any) -> None:
    operator.outputs[0].type.shape = [None, None]


def _convert(scope: Any, operator: Any, container: Any) -> None:
    estimator = operator.raw_operator
    scores = CONVERTERS[type(estimator)](_Graph(scope, container), estimator, operator.inputs[0].full_name)
    container.add_node("Identity", [scores], [operator.outputs[0].full_name], name=OUTPUT)
