"""Whisper's decoder, run over a tree of tokens.

Every hypothesis of every search lives in one cache, and a mask shows each token its own ancestors. So the
prompt and shared prefixes are computed and stored once, nothing is copied when beams are reordered, and
any mix of tokens, whole chains of them included, goes through the weights in one pass.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ownwords.whisper.encoder import HEAD

if TYPE_CHECKING:
    from ownwords.whisper.graph import Graph
    from ownwords.whisper.model import Whisper
    from ownwords.whisper.speech import Speech

VERSION = 3
"""Raise this when the graphs change, so that prepared copies are remade."""
HIDDEN = -1e9
"""Added to the attention scores of tokens that are not ancestors."""
CACHE_GROWTH = 64
"""Attention reads the whole cache, used or not, so it grows in small steps."""
MOST_RUN, MOST_PREDICTED = 64, 16
"""Nodes in one pass through the blocks, and through the vocabulary, where each takes 600 kB."""

Floats = NDArray[np.float32]


@dataclass(eq=False, slots=True)
class Node:
    """A token after its ancestors.

    Once run, `state` (width,) predicts the next token, and `attention` (steps,) shows where in the clip the
    model looked for it.
    """

    token: int
    parent: Node | None
    depth: int
    children: dict[int, Node] = field(default_factory=dict)
    visible: NDArray[np.intp] | None = None
    state: Floats | None = None
    attention: Floats | None = None

    def child(self, *tokens: int) -> Node:
        node = self
        for token in tokens:
            node = node.children.setdefault(token, Node(token, node, node.depth + 1))
        return node


class Decoder:
    """`alignment_heads` are the (block, head) pairs whose attention follows the words through the clip."""

    def __init__(self, whisper: Whisper, alignment_heads: Sequence[Sequence[int]]) -> None:
        config = whisper.config
        self.blocks, self.width = config["decoder_layers"], config["d_model"]
        self.positions: int = config["max_target_positions"]
        heads = alignment_heads or [(self.blocks - 1, head) for head in range(self.width // HEAD)]
        self.listen = whisper.session(f"listen{VERSION}", lambda g: _build_listen(g, self.blocks))
        self.spell = whisper.session(f"spell{VERSION}", lambda g: _build_spell(g, self.blocks, heads))
        self.predict = whisper.session(f"predict{VERSION}", _build_predict)

    def tree(self, speech: Speech) -> Tree:
        return Tree(self, speech.last, np.concatenate([window.weights for window in speech.windows]))


class Tree:
    """All the decoding of one clip. `last` is (steps, width), and a step counts exp(`weights`) times."""

    def __init__(self, decoder: Decoder, last: Floats, weights: Floats) -> None:
        self.root = Node(-1, None, -1, visible=np.zeros(0, np.intp))
        self._decoder = decoder
        self._used = self._stored = 0
        heard = decoder.listen.run(None, {"last": last})
        self._inputs = {"weights": weights}
        self._inputs |= {
            out.name: array for out, array in zip(decoder.listen.get_outputs(), heard, strict=True)
        }
        self._keys = [np.zeros((decoder.width // HEAD, HEAD, 0), np.float32)] * decoder.blocks
        self._values = [np.zeros((decoder.width // HEAD, 0, HEAD), np.float32)] * decoder.blocks

    def following(self, nodes: Sequence[Node]) -> Iterator[tuple[Node, Floats]]:
        """Each node once, in any order, with the log probability of each next token (vocabulary,)."""
        wanted = list(dict.fromkeys(nodes))
        new = self._admit(wanted)
        for first in range(0, len(new), MOST_RUN):
            self._run(new[first : first + MOST_RUN])
        for first in range(0, len(wanted), MOST_PREDICTED):
            batch = wanted[first : first + MOST_PREDICTED]
            (following,) = self._decoder.predict.run(None, {"states": np.array([n.state for n in batch])})
            yield from zip(batch, following, strict=True)

    def _run(self, batch: Sequence[Node]) -> None:
        """The next nodes in the cache's order."""
        start, capacity = self._stored, self._keys[0].shape[-1]
        mask = np.full((len(batch), capacity + len(batch)), HIDDEN, np.float32)
        for row, node in zip(mask, batch, strict=True):
            assert node.visible is not None
            row[np.where(node.visible < start, node.visible, node.visible - start + capacity)] = 0
        inputs = self._inputs | {
            "tokens": np.array([node.token for node in batch], np.int64),
            "positions": np.array([node.depth for node in batch], np.int64),
            "mask": mask,
        }
        for block in range(self._decoder.blocks):
            inputs |= {f"keys{block}": self._keys[block], f"values{block}": self._values[block]}
        states, attention, keys, values = self._decoder.spell.run(None, inputs)
        self._store(keys, values)
        # Views would keep their parts of the runtime's arena.
        for node, state, looked in zip(batch, states.copy(), attention.copy(), strict=True):
            node.state, node.attention = state, looked

    def _admit(self, wanted: Sequence[Node]) -> list[Node]:
        """Give a place in the cache to each of the nodes and their ancestors that has none, parents first."""
        batch: list[Node] = []
        for node in wanted:
            chain = []
            while node.visible is None and node.parent is not None:
                chain.append(node)
                node = node.parent
            for new in reversed(chain):
                assert new.parent is not None and new.parent.visible is not None
                new.visible = np.append(new.parent.visible, self._used)
                self._used += 1
                batch.append(new)
        return batch

    def _store(self, keys: Floats, values: Floats) -> None:
        """The cache grows a block at a time, so that it is never held twice."""
        places = slice(self._stored, self._stored + keys.shape[-1])
        self._stored, lacking = places.stop, places.stop - self._keys[0].shape[-1]
        for block in range(self._decoder.blocks):
            if lacking > 0:
                more = (0, lacking + CACHE_GROWTH)
                self._keys[block] = np.pad(self._keys[block], ((0, 0), (0, 0), more))
                self._values[block] = np.pad(self._values[block], ((0, 0), more, (0, 0)))
            self._keys[block][..., places] = keys[block]
            self._values[block][:, places] = values[block]


def _build_listen(graph: Graph, blocks: int) -> None:
    """`last` (steps, width) to each block's keys (heads, HEAD, steps) and values (heads, steps, HEAD)."""
    width = len(graph.bias("decoder.layer_norm"))
    last = graph.input("last", ["steps", width])
    for block in range(blocks):
        for role, name, order in (("k", "heard_keys", [1, 2, 0]), ("v", "heard_values", [1, 0, 2])):
            projected = graph.linear(last, f"decoder.layers.{block}.encoder_attn.{role}_proj")
            heads = graph.reshape(projected, -1, width // HEAD, HEAD)
            graph.output(f"{name}{block}", graph.op("Transpose", heads, perm=order))


def _build_spell(graph: Graph, blocks: int, alignment_heads: Sequence[Sequence[int]]) -> None:
    """New `tokens` at `positions`, under `mask` (new, cache + new), to their states, keys and values."""
    embedding = graph.weight("decoder.embed_tokens.weight")
    width = embedding.shape[1]
    rows = graph.look_up(embedding, graph.input("tokens", ["new"], np.int64))
    table = graph.constant(graph.weight("decoder.embed_positions.weight"))
    places = graph.op("Gather", table, graph.input("positions", ["new"], np.int64))
    x = graph.op("Add", rows, places)
    mask, weights = graph.input("mask", ["new", "all"]), graph.input("weights", ["steps"])
    keys, values, looks = [], [], []
    for block in range(blocks):
        x, new_keys, new_values = _attend_to_ancestors(graph, x, block, mask, width)
        x, shares = _attend_to_speech(graph, x, block, weights, width)
        x = graph.feed_forward(x, f"decoder.layers.{block}")
        keys.append(new_keys)
        values.append(new_values)
        if heads := [head for number, head in alignment_heads if number == block]:
            looks.append(graph.op("Gather", shares, graph.constant(heads, np.int64)))
    graph.output("states", graph.norm(x, "decoder.layer_norm"))
    first_axis = graph.constant([0], np.int64)
    graph.output(
        "attention", graph.op("ReduceMean", graph.op("Concat", *looks, axis=0), first_axis, keepdims=0)
    )
    for name, parts in (("new_keys", keys), ("new_values", values)):
        graph.output(name, graph.op("Concat", *(graph.op("Unsqueeze", p, first_axis) for p in parts), axis=0))


def _build_predict(graph: Graph) -> None:
    """`states` (nodes, width) to the log probability of each next token (nodes, vocabulary)."""
    embedding = graph.weight("decoder.embed_tokens.weight")
    # Taking the mean embedding off shifts all logits alike, and leaves the integers more room.
    embedding -= embedding.mean(axis=0)
    states = graph.input("states", ["nodes", embedding.shape[1]])
    logits = graph.affine(states, embedding, np.zeros(len(embedding), np.float32))
    graph.output("following", graph.op("LogSoftmax", logits))


def _attend_to_ancestors(graph: Graph, x: str, block: int, mask: str, width: int) -> tuple[str, str, str]:
    """The cached and the new tokens are scored apart, so that the cache is never copied."""
    layer, count = f"decoder.layers.{block}.self_attn", width // HEAD
    old_keys = graph.input(f"keys{block}", [count, HEAD, "cache"])
    old_values = graph.input(f"values{block}", [count, "cache", HEAD])
    joined = graph.linear(graph.norm(x, f"{layer}_layer_norm"), *(f"{layer}.{role}_proj" for role in "qkv"))
    queries, keys, values = graph.ops("Split", 3, _to_heads(graph, joined, 3 * count), axis=0, num_outputs=3)
    queries, keys = _scaled(graph, queries), graph.op("Transpose", keys, perm=[0, 2, 1])
    scores = [graph.op("MatMul", queries, old_keys), graph.op("MatMul", queries, keys)]
    shares = graph.op("Softmax", graph.op("Add", graph.op("Concat", *scores, axis=2), mask))
    sizes = graph.op("Concat", *(graph.op("Shape", part, start=2) for part in scores), axis=0)
    old, new = graph.ops("Split", 2, shares, sizes, axis=2)
    mixed = graph.op("Add", graph.op("MatMul", old, old_values), graph.op("MatMul", new, values))
    return graph.op("Add", x, _from_heads(graph, mixed, layer, width)), keys, values


def _attend_to_speech(graph: Graph, x: str, block: int, weights: str, width: int) -> tuple[str, str]:
    layer, count = f"decoder.layers.{block}.encoder_attn", width // HEAD
    keys = graph.input(f"heard_keys{block}", [count, HEAD, "steps"])
    values = graph.input(f"heard_values{block}", [count, "steps", HEAD])
    queries = _to_heads(graph, graph.linear(graph.norm(x, f"{layer}_layer_norm"), f"{layer}.q_proj"), count)
    shares = graph.op("Softmax", graph.op("Add", graph.op("MatMul", _scaled(graph, queries), keys), weights))
    return graph.op("Add", x, _from_heads(graph, graph.op("MatMul", shares, values), layer, width)), shares


def _scaled(graph: Graph, queries: str) -> str:
    return graph.op("Mul", queries, graph.constant(HEAD**-0.5, np.float32))


def _to_heads(graph: Graph, x: str, count: int) -> str:
    return graph.op("Transpose", graph.reshape(x, -1, count, HEAD), perm=[1, 0, 2])


def _from_heads(graph: Graph, mixed: str, layer: str, width: int) -> str:
    joined = graph.reshape(graph.op("Transpose", mixed, perm=[1, 0, 2]), -1, width)
    return graph.linear(joined, f"{layer}.out_proj")
