"""`ownwords evaluate`."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import joblib
import typer
from typer.core import TyperGroup

from ownwords.assistant.choices import Choices
from ownwords.cli.console import track, warn
from ownwords.cli.figures import print_backoff, print_confusions, print_points
from ownwords.cli.options import JsonOption
from ownwords.evaluation.backoff import WORD_THRESHOLDS, decode, error_rates, tabulate, without_words
from ownwords.evaluation.corpora import read_speaker_columns, read_truths
from ownwords.evaluation.curves import Experiment
from ownwords.evaluation.findings import Findings
from ownwords.evaluation.folders import LAYOUT
from ownwords.evaluation.metrics import N_BEST
from ownwords.evaluation.plots import PLOT_FORMATS, plot_curves, plot_tradeoffs
from ownwords.evaluation.points import means
from ownwords.evaluation.protocol import LAST, STEP, Design, Selection
from ownwords.evaluation.report import REPORT_FORMATS, check_shared, settings_of, write_report
from ownwords.evaluation.sheets import write_sheets
from ownwords.evaluation.splits import SEEDS, Takes, slices
from ownwords.evaluation.tagging import read_tagged, tagger_curves
from ownwords.frames import DEFAULT_CAUTION, OwnwordsError
from ownwords.frames.documents import read_schema
from ownwords.frames.text import read_text
from ownwords.grammar import Grammar, Thresholds, read_grammar
from ownwords.personal.nmf import read_rules
from ownwords.whisper import DEFAULT_MODEL, Whisper

TAGGER_STEP = 10
FOLDER_TAKES = (1, 2)
"""A folder does not say in what order its words were spoken, so by default takes are drawn from it."""


def _option(panel: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **more)


_corpus, _split, _learner, _output = (
    partial(_option, panel) for panel in ("The corpus", "Teaching and testing", "The learner", "Output")
)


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
    help="Measure ownwords on your own corpus. With no command named, `curve` is meant.",
)

Manifests = Annotated[
    list[Path],
    typer.Argument(metavar="CORPUS...", help="Manifests (JSON or CSV), folders or Kaldi directories."),
]
Tests = Annotated[list[Path] | None, _split("Test on this. Repeat for each corpus.", "--test")]
Beside = Annotated[str | None, _split("Test on the corpus of this name beside each corpus.")]
Last = Annotated[int | None, _split(f"Hold out this many commands at the end. Default: {LAST}.", min=1)]
Step = Annotated[int | None, _split("Commands added from one point to the next.", "--slice", min=1)]
Sizes = Annotated[list[int] | None, _split("Just this training size. Repeatable.", "--size", min=1)]
Distinct = Annotated[bool, _split("Count a repeated test command once.", "--distinct")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Speakers at a time. Default: one for each core.")]
Plot = Annotated[Path | None, _output("Draw the learning curves in this .png, .svg or .pdf file.")]
Model = Annotated[str, _learner("Whisper model: tiny, base, small or a folder.")]
Layout = Annotated[str, _corpus("What a folder's paths mean, without their endings.")]


@app.command()
def curve(
    manifests: Manifests,
    layout: Layout = LAYOUT,
    speakers: Annotated[Path | None, _corpus("A CSV with a row for each `speaker`, for --by.")] = None,
    device: Annotated[Path | None, _corpus("A device file. Default: infer it.")] = None,
    non_commands: Annotated[Path | None, _corpus("Clips that nobody's model should act on.")] = None,
    takes: Annotated[list[int] | None, _split("Teach this many takes a word. Repeatable.", min=1)] = None,
    seeds: Annotated[int | None, _split(f"Draw the takes this often. Default: {SEEDS}.", min=1)] = None,
    untaught: Annotated[int, _split("Keep back this many words, which must be refused.", min=0)] = 0,
    teach_on: Annotated[
        list[str] | None, _split("Such as session=1. Repeatable.", metavar="COLUMN=VALUE")
    ] = None,
    test_on: Annotated[
        list[str] | None, _split("Such as session=2. Repeatable.", metavar="COLUMN=VALUE")
    ] = None,
    tests: Tests = None,
    test_beside: Beside = None,
    last: Last = None,
    step: Step = None,
    sizes: Sizes = None,
    distinct: Distinct = False,
    frames: Annotated[Frames, _learner("Learn from whole actions, or what was said.")] = Frames.ACTION,
    learner: Annotated[str, _learner("hmm, or the ALADIN paper's nmf.")] = "hmm",
    model: Model = DEFAULT_MODEL,
    rules: Annotated[str | None, _learner("For nmf: `patience`, or a file of slot orders.")] = None,
    restarts: Annotated[int | None, _learner("For nmf: the best of this many tries.", min=1)] = None,
    caution: Annotated[float, _learner("Higher acts less.", min=0, max=1)] = DEFAULT_CAUTION,
    tagger: Annotated[bool, _output("Also score the tagger on the words found.", "--tagger")] = False,
    n_best: Annotated[int, _output("Readings that n-best counts.", min=1, max=N_BEST)] = N_BEST,
    by: Annotated[list[str] | None, _output("Also score each value of this column. Repeatable.")] = None,
    folder: Annotated[Path | None, _output("Write every result into this folder, as CSV.", "--out")] = None,
    report: Annotated[Path | None, _output("Write figures with no names to this .md or .json file.")] = None,
    share: Annotated[
        list[str] | None, _output("Let the report show this column's values. Repeatable.")
    ] = None,
    plot: Plot = None,
    plot_tradeoff: Annotated[Path | None, _output("Draw false accepts against false rejects.")] = None,
    jobs: Jobs = None,
    as_json: JsonOption = False,
) -> None:
    """Learning curves for a personal learner, one for each speaker."""
    by, share = (list(dict.fromkeys(map(str.casefold, columns or ()))) for columns in (by, share))
    in_order = bool(last or step or sizes)
    if takes and in_order:
        raise typer.BadParameter("--takes draws at random; --last, --slice and --size go in the order spoken")
    if not (takes or in_order) and all(path.is_dir() for path in manifests):
        takes = list(FOLDER_TAKES)
    if not takes and (seeds or untaught):
        raise typer.BadParameter("--seeds and --untaught go with --takes")
    if share and not report:
        raise typer.BadParameter("--share goes with --report")
    _check_plot(plot)
    _check_plot(plot_tradeoff)
    _check_output(report, REPORT_FORMATS)
    check_shared(share, by)

    schema = read_schema(device) if device else None
    read = partial(read_truths, device=schema, layout=layout)
    design = Design(
        manifests,
        _tests(manifests, tests, test_beside),
        0 if takes else last or LAST,
        step or STEP,
        sizes or (),
        distinct,
        Selection.parse(teach_on or ()),
        Selection.parse(test_on or ()),
        read_speaker_columns(speakers) if speakers else None,
        by,
    )
    draw = Takes(takes, seeds or SEEDS, untaught) if takes else None
    plans = list(map(draw.plan if draw else slices, design.speakers(read, warn)))
    tested = (truth for plan in plans for split in plan.splits for truth in split.test)
    if plot_tradeoff and not non_commands and all(truth.is_command for truth in tested):
        raise OwnwordsError("--plot-tradeoff needs clips to refuse: give --untaught or --non-commands")
    choices = Choices().but(model, learner, rules and read_rules(rules), restarts)
    experiment = Experiment(
        choices, schema, frames is Frames.ORACLE, read(non_commands) if non_commands else (), tagger, caution
    )
    if folder:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    runs = experiment.run(plans, jobs or joblib.cpu_count(), track, warn)
    findings = Findings(runs, n_best, by)
    title = f"The {learner} learner, from {frames} frames"
    print_points(findings.points, title, "takes" if draw else "size", as_json)
    if not as_json:
        print_confusions(findings)
    if folder:
        write_sheets(findings, folder)
    if report:
        write_report(findings, settings_of(experiment, design, draw), share, report)
    unit = "Takes of each word" if draw else "Training commands"
    if plot:
        plot_curves([point for point in findings.points if point.speaker], title, plot, unit)
    if plot_tradeoff:
        plot_tradeoffs(findings.tradeoffs, plot_tradeoff, unit)


@app.command()
def tagger(
    manifests: Manifests,
    tests: Tests = None,
    test_beside: Beside = None,
    last: Last = None,
    step: Step = None,
    sizes: Sizes = None,
    distinct: Distinct = False,
    jobs: Jobs = None,
    plot: Plot = None,
    as_json: JsonOption = False,
) -> None:
    """Learning curves for the concept tagger on tagged words, beside its focus-word baseline."""
    _check_plot(plot)
    design = Design(
        manifests,
        _tests(manifests, tests, test_beside),
        last or LAST,
        step or TAGGER_STEP,
        sizes or (),
        distinct,
    )
    points = tagger_curves(design.speakers(read_tagged), jobs or joblib.cpu_count())
    print_points([*points, *means(points)], title := "The tagger, from tagged words", "size", as_json)
    if plot:
        plot_curves(points, title, plot)


@app.command()
def backoff(
    manifests: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="The test commands.")],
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
    layout: Layout = LAYOUT,
    model: Model = DEFAULT_MODEL,
    as_json: JsonOption = False,
) -> None:
    """How well words outside a grammar are named, at each combination of thresholds."""
    truths = [truth for manifest in manifests for truth in read_truths(manifest, layout=layout)]
    written = Grammar({str(grammar): (document := read_grammar(grammar))})
    if without:
        written = Grammar({str(grammar): without_words(document, without)})
    for warning in written.warnings:
        warn(warning)
    texts = read_text(text).splitlines() if text else []
    decoded = decode(truths, Whisper(model), written, texts, track)
    settings = product(
        grammar_threshold or [Thresholds.grammar],
        utterance_threshold or [Thresholds.utterance],
        word_threshold or WORD_THRESHOLDS,
    )
    print_backoff([tabulate(decoded, Thresholds(*each)) for each in settings], error_rates(decoded), as_json)


def _check_output(path: Path | None, formats: Sequence[str]) -> None:
    """Refuse before the work, not after it."""
    if path and path.suffix.lower() not in formats:
        raise OwnwordsError(f"{path}: the name must end in one of {', '.join(formats)}")
    if path and not path.parent.is_dir():
        raise OwnwordsError(f"{path}: there is no folder {path.parent}")


def _check_plot(path: Path | None) -> None:
    if path and find_spec("matplotlib") is None:
        raise OwnwordsError("plots need matplotlib: install ownwords[plot]")
    _check_output(path, PLOT_FORMATS)


def _tests(manifests: Sequence[Path], tests: Sequence[Path] | None, beside: str | None) -> Sequence[Path]:
    if tests and beside:
        raise OwnwordsError("give --test or --test-beside, not both")
    return [manifest.parent / beside for manifest in manifests] if beside else tests or ()
