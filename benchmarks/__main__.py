"""Run benchmarks, each in its own process, and print one Markdown table. Exits 1 if a target is missed."""

import argparse
import pkgutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench, Row


def available() -> list[str]:
    modules = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    return [
        name for name in modules if name != "__main__" and hasattr(import_module(f"benchmarks.{name}"), "run")
    ]


def line(name: str, row: Row) -> str:
    value = f"{row.value:,.0f}" if abs(row.value) >= 100 else f"{row.value:.3g}"
    bounds = (("at most", row.at_most), ("at least", row.at_least))
    target = ", ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)
    return f"| {name} | {row.what} | {value} {row.unit} | {target}{'' if row.met else ' **missed**'} |"


def run_here(name: str, corpora: Path) -> bool:
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        for row in import_module(f"benchmarks.{name}").run(Bench(corpora.resolve(), Path(scratch))):
            print(line(name, row), flush=True)
            met &= row.met
    return met


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="the benchmarks to run; all of them by default")
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of recorded tasks")
    parser.add_argument("--rows-only", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.rows_only:
        sys.exit(not run_here(arguments.names[0], arguments.corpora))
    if not arguments.corpora.is_dir():
        parser.error(f"{arguments.corpora} is not a folder")
    for name in arguments.names:
        if not Path(__file__).with_name(f"{name}.py").exists():
            parser.error(f"no benchmark {name!r}; there are {', '.join(available())}")
    print("| Benchmark | What | Measured | Target |\n|---|---|---|---|", flush=True)
    command = [sys.executable, "-m", "benchmarks", "--rows-only", "--corpora", str(arguments.corpora)]
    failures = [subprocess.run([*command, name]).returncode for name in arguments.names or available()]
    sys.exit(any(failures))


if __name__ == "__main__":
    main()
