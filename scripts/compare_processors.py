"""Run `ownwords recognize` under this Python and under another, and compare what they hear.

    scripts/aarch64_python.sh arm
    python scripts/compare_processors.py arm/python clips.jsonl --profile my.profile
    python scripts/compare_processors.py arm/python a.wav b.wav --grammar lights.yaml

Emulation says whether the results agree, and nothing about speed. It exits with 1 if a decision differs.
"""

import json
import subprocess
import sys

DECISION = ("status", "frame", "slots", "text")


def output(python: str, *arguments: str) -> list[str]:
    return subprocess.run(
        [python, *arguments], check=True, stdout=subprocess.PIPE, text=True
    ).stdout.splitlines()


def main(other: str, *arguments: str) -> int:
    pythons = (sys.executable, other)
    print(*(output(python, "-c", "import platform; print(platform.machine())")[0] for python in pythons))
    ours, theirs = (
        list(map(json.loads, output(python, "-m", "ownwords", "recognize", *arguments, "--json")))
        for python in pythons
    )
    differing, gaps = 0, []
    for here, there in zip(ours, theirs, strict=True):
        changed = [f"{key}: {here[key]} | {there[key]}" for key in DECISION if here[key] != there[key]]
        differing += bool(changed)
        gaps.append(abs(here["confidence"] - there["confidence"]))
        print(here["audio"], here["status"], f"{here['confidence']:.4f} {there['confidence']:.4f}", *changed)
    print(f"{len(ours) - differing} of {len(ours)} agree; confidences differ by at most {max(gaps):.4f}")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
