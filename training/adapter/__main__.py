"""Train the room adapter and write it into the package. It needs PyTorch and espeak-ng.

python -m training.adapter --corpora DIR
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.numpy import save_file

from ownwords.whisper import Whisper
from ownwords.whisper.adapter import weights_path
from training.adapter.network import Network
from training.adapter.sounds import Sounds
from training.adapter.targets import Targets, encoded

UPDATES = 7000
RATE, HEAD_RATE, WARM_UP = 1.5e-3, 5e-4, 60
GROWTH, LATER = 1000, 0.33
LEVEL_WEIGHT = 0.05
HEAD_BATCHES = 60


def started(whisper: Whisper, targets: Targets, random: Generator) -> Network:
    """With its head set by ridge regression on the unchanged blocks."""
    width = whisper.config["d_model"]
    plain, inputs, outputs = Network(whisper, torch.eye(width), torch.zeros(width)), [], []
    for batch in (targets.batch(random) for _ in range(HEAD_BATCHES)):
        with torch.no_grad():
            inputs.append(plain(torch.from_numpy(batch.mel), batch.targets.shape[1]).flatten(0, 1))
        outputs.append(torch.from_numpy(batch.targets).flatten(0, 1))
    x, y = torch.cat(inputs), torch.cat(outputs)
    centred = x - x.mean(0)
    head = torch.linalg.solve(centred.T @ centred + 0.02 * len(x) * torch.eye(width), centred.T @ y)
    return Network(whisper, head, y.mean(0) - x.mean(0) @ head)


def train(network: Network, targets: Targets, updates: int, random: Generator) -> None:
    """Least squares, so that an output's length shows how sure the network is of it."""
    changes = [value for name, value in network.named_parameters() if name.endswith(("up", "down"))]
    groups = [{"params": changes}, {"params": [network.head, network.offset], "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, RATE, (0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, partial(_rate, updates))
    losses = []
    for update in range(1, updates + 1):
        batch = targets.batch(random)
        errors = (
            network(torch.from_numpy(batch.mel), batch.targets.shape[1]) - torch.from_numpy(batch.targets)
        ) ** 2
        weights = torch.from_numpy(batch.weights)
        features, level = (errors[..., :-1].mean(2) * weights).sum() / weights.sum(), errors[..., -1].mean()
        (features + LEVEL_WEIGHT * level).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append((features.item(), level.item()))
        if update % 100 == 0:
            print(update, *np.mean(losses[-100:], axis=0).round(4), flush=True)


def _rate(updates: int, update: int) -> float:
    """High while the changes grow from nothing. Once they have grown, the same rate would only shake them."""
    return (
        min(1, (update + 1) / WARM_UP) if update < GROWTH else LATER * (updates - update) / (updates - GROWTH)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--model", default="base")
    parser.add_argument("--updates", type=int, default=UPDATES)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    whisper, random = Whisper(arguments.model), np.random.default_rng(0)
    sounds = Sounds(arguments.corpora, random)
    targets = Targets(whisper, sounds, encoded(whisper, sounds))
    train(network := started(whisper, targets, random), targets, arguments.updates, random)
    save_file(network.arrays(), weights_path(arguments.model))


if __name__ == "__main__":
    main()
