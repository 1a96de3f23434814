"""The adapted encoder in PyTorch: Whisper's frozen lower blocks, low-rank changes to them, and a head."""

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ownwords.whisper import Whisper
from ownwords.whisper.adapter import FIRST_POSITION, SINKS
from ownwords.whisper.encoder import HEAD, middle_block
from ownwords.whisper.store import WEIGHTS

RANK = 32
FAST = torch.bfloat16


class Adapted(nn.Module):
    """x @ (weight + up @ down).T + bias. `layers` are the checkpoint's, with their outputs side by side."""

    def __init__(self, checkpoint: dict[str, Tensor], *layers: str) -> None:
        super().__init__()
        weights = [checkpoint[f"{layer}.weight"].flatten(1) for layer in layers]
        biases = [
            checkpoint.get(f"{n}.bias", torch.zeros(len(w))) for n, w in zip(layers, weights, strict=True)
        ]
        self.layers, self.weight, self.bias = layers, torch.cat(weights).to(FAST), torch.cat(biases).to(FAST)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: Tensor) -> Tensor:
        rows = x.to(FAST).flatten(0, -2)
        frozen = functional.linear(rows, self.weight, self.bias)
        return torch.addmm(frozen, rows @ self.down.to(FAST).T, self.up.to(FAST).T).unflatten(0, x.shape[:-1])


class Network(nn.Module):
    """Log-mel (clips, bands, slices) to (clips, steps, outputs). `projection` (width, outputs) starts the
    head."""

    def __init__(self, whisper: Whisper, projection: Tensor, offset: Tensor) -> None:
        super().__init__()
        stored = load_file(whisper.folder / WEIGHTS)
        self._frozen = {
            name.removeprefix("model."): w.float() for name, w in stored.items() if ".encoder." in name
        }
        self.convolutions = nn.ModuleList(Adapted(self._frozen, f"encoder.conv{n}") for n in (1, 2))
        self.blocks = nn.ModuleList()
        for number in range(middle_block(whisper.config["encoder_layers"])):
            block = f"encoder.layers.{number}"
            joined = Adapted(self._frozen, *(f"{block}.self_attn.{role}_proj" for role in "qkv"))
            rest = (Adapted(self._frozen, f"{block}.{name}") for name in ("self_attn.out_proj", "fc1", "fc2"))
            self.blocks.append(nn.ModuleList([joined, *rest]))
        self.head, self.offset = nn.Parameter(projection.clone()), nn.Parameter(offset.clone())

    def forward(self, mel: Tensor, steps: int) -> Tensor:
        x = mel.transpose(1, 2).to(FAST)
        for stride, convolution in enumerate(self.convolutions, 1):
            x = functional.gelu(convolution(functional.pad(x, (0, 0, 1, 1)).unfold(1, 3, stride).flatten(2)))
        x = torch.cat([x[:, :steps], x[:, -1:].expand(-1, len(SINKS), -1)], 1).float()
        x = (
            x
            + self._frozen["encoder.embed_positions.weight"][
                [*range(FIRST_POSITION, FIRST_POSITION + steps), *SINKS]
            ]
        )
        for number, (joined, out, wide, narrow) in enumerate(self.blocks):
            heads = (
                joined(self._norm(x, number, "self_attn")).unflatten(2, (3, -1, HEAD)).permute(2, 0, 3, 1, 4)
            )
            shares = torch.softmax(heads[0] @ heads[1].transpose(2, 3) * HEAD**-0.5, 3)
            x = x + out((shares @ heads[2]).transpose(1, 2).flatten(2))
            x = x + narrow(functional.gelu(wide(self._norm(x, number, "final"))))
        return (
            functional.layer_norm(x[:, :steps], x.shape[2:]).to(FAST) @ self.head.to(FAST)
        ).float() + self.offset

    def arrays(self) -> dict[str, np.ndarray]:
        """As `ownwords.whisper.adapter` reads them."""
        found = {"head.weight": self.head.T, "head.bias": self.offset}
        for part in self.modules():
            if isinstance(part, Adapted):
                found[f"{part.layers[0]}.down"], found[f"{part.layers[0]}.up"] = part.down, part.up
        return {
            name: np.ascontiguousarray(value.detach().numpy(), np.float16) for name, value in found.items()
        }

    def _norm(self, x: Tensor, block: int, name: str) -> Tensor:
        layer = f"encoder.layers.{block}.{name}_layer_norm"
        return functional.layer_norm(
            x, x.shape[2:], self._frozen[f"{layer}.weight"], self._frozen[f"{layer}.bias"]
        )
