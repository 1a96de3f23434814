"""`ownwords evaluate`."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import joblib
import typer
from rich.table import Table
from typer.core import TyperGroup

from ownwords.assistant.choices import Choices
from ownwords.cli.console import out, print_json, table, track
from ownwords.cli.options import JsonOption
from ownwords.evaluation.curves import N_BEST, Experiment
from ownwords.evaluation.plots import check_plot, plot_curves
from ownwords.evaluation.points import TITLES, Point, means, measured
from ownwords.evaluation.protocol import LAST, Design
from ownwords.evaluation.tagging import read_tagged, tagger_curves
from ownwords.evaluation.truth import read_truths
from ownwords.frames import DEFAULT_CAUTION, OwnwordsError
from ownwords.frames.documents import read_schema
from ownwords.frames.text import read_text, read_yaml
from ownwords.personal.nmf import read_rules
from ownwords.whisper import DEFAULT_MODEL, Whisper


class _CurveByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["curve", *args])


class Frames(StrEnum):
    ACTION = "action"
    ORACLE = "oracle"


app = typer.Typer(
    cls=_CurveByDefault,
    no_args_is_help=True,
    help="Run the two papers' experiments on your own manifests. With no command named, `curve` is meant.",
)

Manifests = Annotated[
    list[Path],
    typer.Argument(
        metavar="MANIFEST...", help="Commands in the order spoken, with a file or key per speaker."
    ),
]
Tests = Annotated[
    list[Path] | None, typer.Option("--test", help="Test on this file. Repeat for each manifest.")
]
Beside = Annotated[str | None, typer.Option(help="Test on the file of this name in each manifest's folder.")]
Last = Annotated[int, typer.Option(min=1, help="With no test file, hold out this many commands at the end.")]
Step = Annotated[int, typer.Option("--slice", min=1, help="Commands added from one point to the next.")]
Sizes = Annotated[
    list[int] | None, typer.Option("--size", min=1, help="Just this training size. Repeatable.")
]
Distinct = Annotated[bool, typer.Option("--distinct", help="Count a repeated test command once.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Speakers at a time. Default: one for each core.")]
Plot = Annotated[Path | None, typer.Option(help="Draw the curves in this .png, .svg or .pdf file.")]
Model = Annotated[str, typer.Option(help="Whisper model: tiny, base, small or a folder.")]


@app.command()
def curve(
    manifests: Manifests,
    tests: Tests = None,
    test_beside: Beside = None,
    last: Last = LAST,
    step: Step = 25,
    sizes: Sizes = None,
    distinct: Distinct = False,
    non_commands: Annotated[
        Path | None, typer.Option(help="Clips that nobody's model should act on.")
    ] = None,
    device: Annotated[Path | None, typer.Option(help="A device file. Default: infer it.")] = None,
    frames: Annotated[
        Frames, typer.Option(help="Learn from whole actions, or what was said.")
    ] = Frames.ACTION,
    learner: Annotated[str, typer.Option(help="hmm, or the ALADIN paper's nmf.")] = "hmm",
    model: Model = DEFAULT_MODEL,
    rules: Annotated[str | None, typer.Option(help="For nmf: `patience`, or a file of slot orders.")] = None,
    restarts: Annotated[int | None, typer.Option(min=1, help="For nmf: the best of this many tries.")] = None,
    tagger: Annotated[
        bool, typer.Option("--tagger", help="Also score the tagger on the words found.")
    ] = False,
    n_best: Annotated[int, typer.Option(min=1, max=N_BEST, help="Readings that n-best counts.")] = N_BEST,
    caution: Annotated[float, typer.Option(min=0, max=1, help="Higher acts less.")] = DEFAULT_CAUTION,
    jobs: Jobs = None,
    plot: Plot = None,
    as_json: JsonOption = False,
) -> None:
    """Learning curves for a personal learner, one for each speaker."""
    if plot:
        check_plot(plot)
    design = Design(manifests, _tests(manifests, tests, test_beside), last, step, sizes or (), distinct)
    experiment = Experiment(
        Choices().but(model, learner, rules and read_rules(rules), restarts),
        schema=read_schema(device) if device else None,
        oracle=frames is Frames.ORACLE,
        non_commands=read_truths(non_commands) if non_commands else (),
        tagger=tagger,
        n_best=n_best,
        caution=caution,
    )
    points = experiment.run(design.speakers(read_truths), jobs or joblib.cpu_count(), track)
    _report(points, f"The {learner} learner, from {frames} frames", as_json, plot)


@app.command()
def tagger(
    manifests: Manifests,
    tests: Tests = None,
    test_beside: Beside = None,
    last: Last = LAST,
    step: Step = 10,
    sizes: Sizes = None,
    distinct: Distinct = False,
    jobs: Jobs = None,
    plot: Plot = None,
    as_json: JsonOption = False,
) -> None:
    """Learning curves for the concept tagger on tagged words, beside its focus-word baseline."""
    if plot:
        check_plot(plot)
    design = Design(manifests, _tests(manifests, tests, test_beside), last, step, sizes or (), distinct)
    points = tagger_curves(design.speakers(read_tagged), jobs or joblib.cpu_count())
    _report(points, "The tagger, from tagged words", as_json, plot)


@app.command()
def backoff(
    manifests: Annotated[list[Path], typer.Argument(metavar="MANIFEST...", help="The test commands.")],
    grammar: Annotated[Path, typer.Option(help="Written sentences, as hassil YAML.")],
    without: Annotated[
        list[str] | None, typer.Option(help="Take a word out of its lists. Repeatable.")
    ] = None,
    text: Annotated[
        Path | None, typer.Option(help="Free-form sentences for the trigram, one a line.")
    ] = None,
    grammar_threshold: Annotated[list[float] | None, typer.Option(min=0, max=1, help="Repeatable.")] = None,
    utterance_threshold: Annotated[list[float] | None, typer.Option(min=0, max=1, help="Repeatable.")] = None,
    word_threshold: Annotated[list[float] | None, typer.Option(min=0, max=1, help="Repeatable.")] = None,
    model: Model = DEFAULT_MODEL,
    as_json: JsonOption = False,
) -> None:
    """How well words outside a grammar are named, at each combination of thresholds."""
    from ownwords.evaluation import backoff as experiment
    from ownwords.grammar import Grammar, Thresholds

    truths = [truth for manifest in manifests for truth in read_truths(manifest)]
    written = Grammar({str(grammar): (document := read_yaml(grammar).data)})
    if without:
        written = Grammar({str(grammar): experiment.without_words(document, without)})
    texts = read_text(text).splitlines() if text else []
    decoded = experiment.decode(truths, Whisper(model), written, texts, track)
    usual = Thresholds()
    settings = product(
        grammar_threshold or [usual.grammar],
        utterance_threshold or [usual.utterance],
        word_threshold or experiment.WORD_THRESHOLDS,
    )
    tables = [
        experiment.tabulate(decoded, replace(usual, grammar=g, utterance=u, word=w)) for g, u, w in settings
    ]
    rates = experiment.error_rates(decoded)
    if as_json:
        for record in [t.to_json() for t in tables] + [
            {"recogniser": name, **r} for name, r in rates.items()
        ]:
            print_json(record)
        return
    headers = [experiment.TITLES[name] for name in tables[0].figures()]
    counts = _narrow_table("grammar", "utterance", "word", *headers)
    for each in tables:
        at = each.thresholds
        counts.add_row(
            *(f"{t:g}" for t in (at.grammar, at.utterance, at.word)), *map(_cell, each.figures().values())
        )
    errors = table("recogniser", "word error rate", "semantic error rate", title="Each recogniser alone (%)")
    for name, row in rates.items():
        errors.add_row(name, *map(_cell, row.values()))
    out.print("Unknown words, by threshold", style="bold")
    out.print(counts, errors)


def _tests(manifests: Sequence[Path], tests: Sequence[Path] | None, beside: str | None) -> Sequence[Path]:
    if tests and beside:
        raise OwnwordsError("give --test or --test-beside, not both")
    return [manifest.parent / beside for manifest in manifests] if beside else tests or ()


def _report(points: Sequence[Point], title: str, as_json: bool, plot: Path | None) -> None:
    rows = [*points, *means(points)]
    if as_json:
        for point in rows:
            print_json(point.to_json())
    else:
        names = measured(points)
        for speaker in dict.fromkeys(point.speaker for point in rows):
            scores = _narrow_table("size", *(TITLES[name] for name in names))
            for point in rows:
                if point.speaker == speaker:
                    scores.add_row(str(point.size), *(_cell(point.scores[name]) for name in names))
            out.print(f"{title}: {speaker or 'mean of the speakers'} (%)", style="bold")
            out.print(scores)
    if plot:
        plot_curves(points, title, plot)


def _narrow_table(*headers: str) -> Table:
    """A dozen columns of figures in 80 characters, with a line for each word of a header."""
    made = table(*(header.replace(" ", "\n") for header in headers))
    made.padding = 0
    for column in made.columns:
        column.justify = "right"
    return made


def _cell(figure: float | None) -> str:
    return "-" if figure is None else str(figure) if isinstance(figure, int) else f"{figure:.1f}"
