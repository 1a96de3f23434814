"""Every result as CSV, for the corpus's holder. These files have names in them; `report` has none."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ownwords.evaluation.findings import Findings
from ownwords.evaluation.points import Point

_CONFUSION = ("speaker", "said", "heard", "count")
_FORMULA = tuple("=+-@\t\r")


def write_sheets(findings: Findings, folder: Path) -> None:
    _write(folder / "scores.csv", ["speaker", "column", "group"], map(_scores, findings.points))
    _write(folder / "clips.csv", [], _clips(findings))
    confusions = (dict(zip(_CONFUSION, each, strict=True)) for each in findings.confusions)
    _write(folder / "confusions.csv", _CONFUSION, confusions)
    _write(folder / "tradeoff.csv", ["size", "threshold"], findings.operating_points())


def _scores(point: Point) -> dict[str, Any]:
    row = point.to_json()
    del row["seeds"]
    for name, (low, high) in row.pop("intervals").items():
        row |= {f"{name}_low": low, f"{name}_high": high}
    return row | dict(zip(("column", "group"), point.group or (None, None), strict=True))


def _clips(findings: Findings) -> Iterator[dict[str, Any]]:
    for run in findings.runs:
        for result in run.results:
            truth = result.truth
            row = {
                "speaker": run.speaker,
                "size": run.size,
                "seed": run.seed,
                "audio": truth.entry.name,
                "start": truth.notes.column("start"),
                "end": truth.notes.column("end"),
                "said": truth.entry.frame,
                "command": int(truth.is_command),
                "taught": int(truth.is_command and result.taught),
                "heard": result.chosen,
                "confidence": round(result.confidence, 6),
                "status": result.decision.status,
                "voice": result.voice,
                "right": int(result.chose_rightly) if truth.is_command else None,
            }
            columns = sorted({*truth.notes.columns, *run.notes.columns} - {*row, "frame"})
            yield row | {column: run.column(result, column) for column in columns}


def _write(path: Path, leading: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    listed = list(rows)
    header = list(dict.fromkeys(name for row in (leading, *listed) for name in row))
    path.touch(0o600)
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        (writer := csv.writer(file)).writerow(map(_cell, header))
        writer.writerows([_cell(row.get(name)) for name in header] for row in listed)


def _cell(value: object) -> object:
    """Text stays text in a spreadsheet, even if it starts as a formula does."""
    if value is None or isinstance(value, int | float):
        return value
    return f"'{value}" if str(value).startswith(_FORMULA) else value
