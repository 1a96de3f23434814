"""Build ONNX graphs from a Whisper checkpoint, with no PyTorch."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

OPSET = 20
RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own fused operators."""
LARGEST_WEIGHT = 63
"""Seven bits, because pairs of full 8-bit products overflow on x86 processors that lack VNNI."""


class Graph:
    """A graph under construction. Values are known by name, and weights by their name in the checkpoint."""

    def __init__(self, checkpoint: Path) -> None:
        self._checkpoint: Any = safe_open(checkpoint, "np")
        self.changes: dict[str, NDArray[np.float32]] = {}
        """What to add to the weights of a layer, or of several that are joined, by the name of the first."""
        self._serial = count()
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def weight(self, name: str) -> NDArray[np.float32]:
        """A tensor of the checkpoint, such as `encoder.conv1.weight`."""
        return np.asarray(self._checkpoint.get_tensor(f"model.{name}"), np.float32)

    def joined(self, *layers: str) -> NDArray[np.float32]:
        """The layers' weights, with their outputs side by side and any change made."""
        weight = np.concatenate([self.weight(f"{layer}.weight") for layer in layers])
        return weight + self.changes[layers[0]].reshape(weight.shape) if layers[0] in self.changes else weight

    def bias(self, layer: str) -> NDArray[np.float32]:
        """A layer's bias; zeros for the key projections, which have none."""
        if f"model.{layer}.bias" in self._checkpoint.keys():  # noqa: SIM118 (it is no dict)
            return self.weight(f"{layer}.bias")
        return np.zeros(len(self.weight(f"{layer}.weight")), np.float32)

    def input(self, name: str, shape: Sequence[int | str], dtype: DTypeLike = np.float32) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str, dtype: DTypeLike = np.float32) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._outputs.append(helper.make_tensor_value_info(name, kind, None))

    def constant(self, value: ArrayLike, dtype: DTypeLike | None = None) -> str:
        name = f"constant{next(self._serial)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def ops(self, kind: str, outputs: int, *inputs: str, **attributes: Any) -> list[str]:
        """Apply an operator that has several outputs."""
        names = [f"{kind}{next(self._serial)}" for _ in range(outputs)]
        self._nodes.append(helper.make_node(kind, inputs, names, **attributes))
        return names

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape, np.int64))

    def norm(self, x: str, layer: str) -> str:
        scale, shift = self.constant(self.weight(f"{layer}.weight")), self.constant(self.bias(layer))
        return self.op("LayerNormalization", x, scale, shift, epsilon=1e-5)

    def linear(self, x: str, *layers: str) -> str:
        """Apply the checkpoint's linear layers to `x` as one product, with their outputs side by side."""
        return self.affine(x, self.joined(*layers), np.concatenate([self.bias(layer) for layer in layers]))

    def affine(self, x: str, weight: NDArray[np.float32], bias: NDArray[np.float32]) -> str:
        """x (..., inputs) times weight (outputs, inputs), transposed, plus bias, in 8-bit integers."""
        integers, scales = quantised(weight, LARGEST_WEIGHT)
        return self.op(
            "DynamicQuantizeMatMul",
            x,
            self.constant(integers.T),
            self.constant(scales),
            "",
            self.constant(bias),
            domain=RUNTIME,
        )

    def look_up(self, table: NDArray[np.float32], numbers: str) -> str:
        """Those rows of a table, which is held in 8-bit integers."""
        integers, scales = quantised(table, np.iinfo(np.int8).max)
        rows, sizes = (
            self.op("Gather", self.constant(part), numbers) for part in (integers, scales[:, None])
        )
        return self.op("Mul", self.op("CastLike", rows, sizes), sizes)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=RUNTIME)

    def feed_forward(self, x: str, block: str) -> str:
        """The second half of a transformer block, with its residual connection."""
        hidden = self.gelu(self.linear(self.norm(x, f"{block}.final_layer_norm"), f"{block}.fc1"))
        # A few steps have huge activations here. At equal length they cannot take the others' 8 bits.
        lengths = self.op("ReduceL2", hidden, self.constant([-1], np.int64))
        bias = self.bias(f"{block}.fc2")
        product = self.affine(self.op("Div", hidden, lengths), self.joined(f"{block}.fc2"), 0 * bias)
        return self.op("Add", x, self.op("Add", self.op("Mul", product, lengths), self.constant(bias)))

    def model(self) -> onnx.ModelProto:
        return model_of(
            helper.make_graph(self._nodes, "whisper", self._inputs, self._outputs, self._constants)
        )


def model_of(graph: onnx.GraphProto) -> onnx.ModelProto:
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def quantised(rows: NDArray[np.float32], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Integers, and each row's scale. It goes row by row, because one more copy may not fit in memory."""
    scales = np.maximum(rows.max(axis=1), -rows.min(axis=1)).clip(1e-12) / largest
    return np.array([np.rint(r / s).astype(np.int8) for r, s in zip(rows, scales, strict=True)]), scales
