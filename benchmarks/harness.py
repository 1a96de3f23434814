"""What every benchmark uses. A benchmark is a module here with `run(bench)`, which yields rows."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ownwords.assistant.manifest import Entry, read_manifest

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:]).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, peak / 1e6, file=sys.stderr)
sys.exit(code)
"""


@dataclass(frozen=True)
class Row:
    """One figure, with its target if it has one."""

    what: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool:
        return (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    out: str


@dataclass(frozen=True)
class Bench:
    corpora: Path
    scratch: Path

    def entries(self, task: str, split: str) -> list[Entry]:
        return read_manifest(self.corpora / task / f"{split}.jsonl", labelled=True)

    def command(self, *arguments: object) -> Run:
        """Run `ownwords` in a new process."""
        command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "ownwords", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"ownwords {arguments[0]} failed: {done.stderr}")
        seconds, cpu_seconds, peak_mb = map(float, done.stderr.split()[-3:])
        return Run(seconds, cpu_seconds, peak_mb, done.stdout)


def timed(work: Callable[[], object]) -> float:
    """Seconds by the wall clock."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_ms[T](work: Callable[[T], object], items: Iterable[T]) -> float:
    return 1000 * median(timed(lambda item=item: work(item)) for item in items)
