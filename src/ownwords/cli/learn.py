"""`ownwords learn`."""

from contextlib import ExitStack
from functools import reduce
from pathlib import Path
from typing import Annotated

import typer

from ownwords.assistant import Assistant, archive
from ownwords.assistant.choices import Choices
from ownwords.assistant.transfer import Batch, Imported, read_batch
from ownwords.cli.console import counted, err, out, track, warn
from ownwords.cli.options import LearnerOption, ModelOption, ProfileArgument
from ownwords.frames import OwnwordsError, Schema
from ownwords.frames.documents import read_schema
from ownwords.frames.naming import with_device
from ownwords.profile import Profile
from ownwords.whisper import Whisper


def learn(
    profile: ProfileArgument,
    manifest: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DEMOS.jsonl|EXPORT.zip]",
            help="Demonstrations to add, as JSON or CSV, or an export. Without it, relearn what is stored.",
        ),
    ] = None,
    device: Annotated[
        list[Path] | None, typer.Option(help="A device file. Needed until the profile has it. Repeatable.")
    ] = None,
    learner: LearnerOption = None,
    model: ModelOption = None,
    rules: Annotated[
        str | None, typer.Option(help="For nmf: `patience`, or a file of slot orders. Default: induce them.")
    ] = None,
    restarts: Annotated[
        int | None, typer.Option(min=1, help="For nmf: keep the best of this many tries.")
    ] = None,
) -> None:
    """Add demonstrations to a profile, which is created if it is missing, and learn from all that it holds.

    The profile remembers the learner and the model.
    """
    if rules is not None:
        from ownwords.personal.nmf import read_rules

        rules = read_rules(rules)
    # Everything that can be wrong with the input is found before the profile is created or changed.
    with Profile(profile if profile.exists() or manifest is None else None, create=False) as before:
        stored, choices = before.devices(), Choices.of(before).but(model, learner, rules, restarts)
    whisper = Whisper(choices.model)
    devices = [read_schema(path) for path in device or ()]
    with ExitStack() as stack:
        batch: archive.Export | Batch | None
        if manifest and archive.is_export(manifest):
            batch = stack.enter_context(archive.opened(manifest, track))
            stored = reduce(with_device, batch.batch.devices, stored)
        else:
            batch = read_batch(manifest, devices, stored, track) if manifest else None
        choices.check(Schema.merge(reduce(with_device, devices, stored)))
        if choices.learner != "nmf":
            whisper.warm()
        opened = stack.enter_context(Profile(profile))
        with opened.transaction():
            for schema in devices:
                opened.add_device(schema)
            imported = batch.store(opened) if batch else None
            choices.remember(opened)
        del batch  # it holds every recording
        if imported:
            _report(imported)
        with Assistant(opened, whisper=whisper, progress=track) as assistant:
            try:
                (assistant.learn if manifest else assistant.relearn)()
            except OwnwordsError as error:
                raise OwnwordsError(f"the demonstrations are stored, but not learnt yet: {error}") from error
            schema, demonstrations = assistant.schema, assistant.demonstrations()
    unused = sum(schema.fault(demonstration.frame) is not None for demonstration in demonstrations)
    out.print(f"Learnt from {counted(len(demonstrations) - unused, 'demonstration')}.")
    if unused:
        err.print(
            f"Kept, but fitting no device now: {counted(unused, 'demonstration')}. See `ownwords list`."
        )


def _report(imported: Imported) -> None:
    known = f"; {imported.known} already stored" if imported.known else ""
    skipped = f"; skipped {imported.skipped} with no frame" if imported.skipped else ""
    out.print(f"Added {counted(imported.added, 'demonstration')}{known}{skipped}.")
    if imported.lacking:
        names = ", ".join(imported.lacking)
        err.print(f"An export leaves out passwords and programs, so add these buttons again: {names}")
    if imported.relabelled:
        ids = ", ".join(map(str, imported.relabelled))
        warn(
            f"the recordings of {ids} were already stored with other actions. If these are "
            "corrections, remove the old ones: see `ownwords list` and `ownwords delete`."
        )
