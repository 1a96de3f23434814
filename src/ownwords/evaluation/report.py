"""A report that can leave the room in which a corpus is kept: figures, and nothing that the corpus wrote.

It is built from numbers and our own words. The only exception is a column that its holder asks to share.
"""

import json
import platform
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ownwords.evaluation.curves import Experiment
from ownwords.evaluation.findings import Findings
from ownwords.evaluation.points import TITLES, Point, measured
from ownwords.evaluation.protocol import Design
from ownwords.evaluation.splits import Takes
from ownwords.frames import OwnwordsError
from ownwords.whisper.store import SIZES

REPORT_FORMATS = (".md", ".json")
PRIVATE = ("speaker", "audio", "utterance")

type Settings = Mapping[str, str | float | bool | None]


def check_shared(shared: Collection[str], by: Collection[str]) -> None:
    for column in shared:
        if column in PRIVATE:
            raise OwnwordsError(f"a report never holds the column {column!r}")
        if column not in by:
            raise OwnwordsError(f"--share {column} needs --by {column}")


def settings_of(experiment: Experiment, design: Design, draw: Takes | None) -> Settings:
    """What a reader of the report needs, with no path or label in it."""
    choices = experiment.choices
    return {
        "learner": choices.learner,
        "model": choices.model if choices.model in SIZES else "a local folder",
        "oracle frames": experiment.oracle,
        "written rules": choices.rules is not None,
        "restarts": choices.restarts,
        "size counts": "takes of each word" if draw else "commands in the order spoken",
        "seeds": draw.seeds if draw else None,
        "untaught words": draw.untaught if draw else None,
        "tested on": design.test_kind,
        "distinct": design.distinct,
        "caution": experiment.caution,
    }


def write_report(findings: Findings, settings: Settings, shared: Collection[str], path: Path) -> None:
    points = _anonymous(findings.points, findings.by, shared)
    about = {
        "ownwords": version("ownwords"),
        "processor": platform.machine(),
        **settings,
        "n-best": findings.n_best,
    }
    curves = findings.operating_points()
    if path.suffix.lower() == ".json":
        report = {"settings": about, "points": [point.to_json() for point in points], "tradeoff": curves}
        path.write_text(json.dumps(report, indent=1) + "\n", "utf-8")
    else:
        path.write_text("\n".join(_markdown(about, points, curves)), "utf-8")


def _anonymous(points: Sequence[Point], by: Sequence[str], shared: Collection[str]) -> list[Point]:
    """Speakers and groups are numbered from the best score down: the corpus's own order would name them."""

    def family(point: Point) -> int:
        return 2 + by.index(point.group[0]) if point.group else int(point.speaker is None)

    curves: dict[object, list[Point]] = {}
    for point in points:
        curves.setdefault((point.speaker, point.group), []).append(point)
    ranked = sorted(
        curves.values(),
        key=lambda curve: (family(curve[0]), [-(s or 0) for p in curve[::-1] for s in _ranking(p)]),
    )
    renamed: list[Point] = []
    for index, curve in enumerate(ranked):
        first = curve[0]
        number = sum(family(other[0]) == family(first) for other in ranked[: index + 1])
        group = first.group
        if group and group[0] not in shared:
            group = f"column {by.index(group[0]) + 1}", f"group {number}"
        renamed += [replace(p, speaker=p.speaker and f"speaker {number}", group=group) for p in curve]
    return renamed


def _ranking(point: Point) -> list[float | None]:
    return [point.scores["whole"], *point.scores.values(), *point.clips.values()]


def _markdown(about: Settings, points: Sequence[Point], curves: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    yield "# ownwords evaluation\n"
    yield from _table(("setting", "value"), [item for item in about.items() if item[1] is not None])
    yield "## Scores\n\nPercentages, with 95% intervals in brackets.\n"
    names = measured(points)
    rows = (
        [
            p.subject,
            p.speakers,
            p.clips["whole"],
            p.clips["false_accepts"],
            p.size,
            *(_figure(p, n) for n in names),
        ]
        for p in points
    )
    yield from _table(["", "speakers", "commands", "non-commands", "size", *map(TITLES.get, names)], rows)
    if curves:
        yield "## False accepts against false rejects\n"
        figures = ([c["size"], c["threshold"], *(f"{v:.1f}" for v in list(c.values())[2:])] for c in curves)
        yield from _table([name.replace("_", " ") for name in curves[0]], figures)


def _figure(point: Point, name: str) -> str:
    if (value := point.scores.get(name)) is None:
        return "-"
    ends = point.intervals.get(name)
    return f"{value:.1f}" + (f" ({ends[0]:.1f} to {ends[1]:.1f})" if ends else "")


def _table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    escapes = str.maketrans({mark: f"\\{mark}" for mark in "\\|<[]*`"} | {"\n": " "})
    for row in (header, ["---"] * len(header), *rows):
        yield "| " + " | ".join(str(cell).translate(escapes) for cell in row) + " |"
    yield ""
