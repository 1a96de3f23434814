"""The tables that `ownwords evaluate` prints."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from itertools import groupby

from rich.table import Table

from ownwords.cli.console import counted, out, print_json, table
from ownwords.evaluation import backoff
from ownwords.evaluation.findings import Findings
from ownwords.evaluation.points import TITLES, Point, measured

SHOWN_CONFUSIONS = 10


def print_points(points: Sequence[Point], title: str, unit: str, as_json: bool) -> None:
    """A table for each curve, with the interval under each score that has one."""
    if as_json:
        for point in points:
            print_json(point.to_json())
        return
    names = measured(points)
    for _, grouped in groupby(points, lambda point: (point.speaker, point.group)):
        curve, scores = list(grouped), _narrow_table(unit, *(TITLES[name] for name in names))
        for point in curve:
            scores.add_row(str(point.size), *(_cell(point.scores.get(name)) for name in names))
            if point.intervals:
                ends = (point.intervals.get(name) for name in names)
                scores.add_row("95%", *(f"{e[0]:.0f}-{e[1]:.0f}" if e else "" for e in ends), style="dim")
        members = f", {counted(curve[0].speakers, 'speaker')}" if curve[0].group else ""
        out.print(f"{title}: {curve[0].subject}{members} (%)", style="bold")
        out.print(scores)


def print_confusions(findings: Findings) -> None:
    if findings.confusions:
        rows = table("speaker", "said", "heard", "times", title="Commonest confusions")
        for confusion in findings.confusions[:SHOWN_CONFUSIONS]:
            rows.add_row(*map(str, confusion))
        out.print(rows)


def print_backoff(
    tables: Sequence[backoff.Table], rates: Mapping[str, Mapping[str, float | None]], as_json: bool
) -> None:
    if as_json:
        for each in tables:
            print_json(each.to_json())
        for name, row in rates.items():
            print_json({"recogniser": name, **row})
        return
    counts = _narrow_table("grammar", "utterance", "word", *(backoff.TITLES[n] for n in tables[0].figures()))
    for each in tables:
        counts.add_row(*(f"{t:g}" for t in astuple(each.thresholds)), *map(_cell, each.figures().values()))
    errors = table("recogniser", "word error rate", "semantic error rate", title="Each recogniser alone (%)")
    for name, row in rates.items():
        errors.add_row(name, *map(_cell, row.values()))
    out.print("Unknown words, by threshold", style="bold")
    out.print(counts, errors)


def _narrow_table(*headers: str) -> Table:
    """A dozen columns of figures in 80 characters, with a line for each word of a header."""
    made = table(*(header.replace(" ", "\n") for header in headers))
    made.padding = 0
    for column in made.columns:
        column.justify = "right"
    return made


def _cell(figure: float | None) -> str:
    return "-" if figure is None else str(figure) if isinstance(figure, int) else f"{figure:.1f}"
