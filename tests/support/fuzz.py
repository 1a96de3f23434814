"""Seeded damage to files."""

import random

_TROUBLE = [
    b"\x00",
    b"\xff\xff\xff\x7f",
    b"\n",
    b"{",
    b"[",
    b"]",
    b'"',
    b": ",
    b"&a ",
    b"*a",
    b"!!",
    b"? ",
    b"\\ud800",
    b"null",
]


def mutations(data, count, seed=0):
    """`count` copies of `data`, each cut, overwritten or spliced in a few places, mostly near its start."""
    rng = random.Random(seed)
    for _ in range(count):
        damaged = bytearray(data)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(min(len(damaged), rng.choice([64, 512, len(data)])) + 1)
            patch = rng.choice([b"", rng.randbytes(1), rng.choice(_TROUBLE)])
            damaged[at : at + rng.choice([0, len(patch), len(patch), 5, 5, len(data)])] = patch
        yield bytes(damaged)
