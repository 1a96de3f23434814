"""Whisper's encoder as two graphs that run at a clip's own length.

The lower graph ends at the block that the personal recogniser reads; the upper one finishes the pass.
"""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ownwords.whisper.graph import Graph

HEAD = 64
"""Dimensions of one attention head, in every size of Whisper."""
HEADS_AT_ONCE = 2
"""A head's scores grow with the square of the clip's length, to 9 MB, and are held twice."""


def middle_block(blocks: int) -> int:
    """Words are clearest five sixths of the way up: lower blocks follow the voice, the last the language."""
    return round(5 * blocks / 6)


def build_lower(graph: Graph, blocks: int) -> None:
    graph.output("hidden", lower(graph, blocks))


def lower(graph: Graph, blocks: int) -> str:
    """`mel` (1, bands, 2 * sources) to the middle block's output (steps, width).

    Step i takes the sound of `sources[i]`, stands at `positions[i]` and counts as exp(`weights[i]`) steps.
    """
    width, bands, _ = graph.weight("encoder.conv1.weight").shape
    x = graph.input("mel", [1, bands, "slices"])
    for layer, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        kernel, bias = graph.constant(graph.joined(layer)), graph.constant(graph.bias(layer))
        x = graph.gelu(graph.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    x = graph.op("Transpose", graph.reshape(x, width, -1))
    sounds = graph.op("Gather", x, graph.input("sources", ["steps"], np.int64))
    table = graph.constant(graph.weight("encoder.embed_positions.weight"))
    places = graph.op("Gather", table, graph.input("positions", ["steps"], np.int64))
    return _blocks(graph, graph.op("Add", sounds, places), range(middle_block(blocks)), width)


def build_upper(graph: Graph, blocks: int) -> None:
    """`hidden` (steps, width) from the lower graph to `last` (steps, width), which the decoder reads."""
    width = len(graph.bias("encoder.conv1"))
    x = _blocks(graph, graph.input("hidden", ["steps", width]), range(middle_block(blocks), blocks), width)
    graph.output("last", graph.norm(x, "encoder.layer_norm"))


def _blocks(graph: Graph, x: str, numbers: range, width: int) -> str:
    weights = graph.input("weights", ["steps"])
    for number in numbers:
        block = f"encoder.layers.{number}"
        projections = (f"{block}.self_attn.{role}_proj" for role in "qkv")
        joined = graph.linear(graph.norm(x, f"{block}.self_attn_layer_norm"), *projections)
        heads = graph.op("Transpose", graph.reshape(joined, -1, 3 * width // HEAD, HEAD), perm=[1, 0, 2])
        groups = width // HEAD // HEADS_AT_ONCE
        parts = graph.ops("Split", 3 * groups, heads, axis=0, num_outputs=3 * groups)
        found = [_attend(graph, weights, *parts[group::groups]) for group in range(groups)]
        mixed = graph.op("Transpose", graph.op("Concat", *found, axis=0), perm=[1, 0, 2])
        attended = graph.linear(graph.reshape(mixed, -1, width), f"{block}.self_attn.out_proj")
        x = graph.feed_forward(graph.op("Add", x, attended), block)
    return x


def _attend(graph: Graph, weights: str, queries: str, keys: str, values: str) -> str:
    scores = graph.op("MatMul", queries, graph.op("Transpose", keys, perm=[0, 2, 1]))
    scaled = graph.op("Mul", scores, graph.constant(HEAD**-0.5, np.float32))
    return graph.op("MatMul", graph.op("Softmax", graph.op("Add", scaled, weights)), values)
