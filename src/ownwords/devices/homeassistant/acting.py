"""Carry out a whole action, and say what came of it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ownwords.devices.device import Outcome
from ownwords.devices.homeassistant import wording
from ownwords.devices.homeassistant.calls import TARGET
from ownwords.devices.homeassistant.commands import Commands
from ownwords.devices.homeassistant.goals import goal_of
from ownwords.devices.homeassistant.home import EntityState, name_in
from ownwords.devices.homeassistant.link import Link
from ownwords.devices.homeassistant.outcomes import CallResult, Follower
from ownwords.devices.homeassistant.undo import Snapshot
from ownwords.frames import Frame, OwnwordsError
from ownwords.locale import msg, sentences


def perform(action: Frame, commands: Commands, link: Link, follower: Follower) -> Outcome:
    target, label = commands.home.targets[action.slots[TARGET]], commands.describe(action)
    states, unreachable = commands.reach(action)
    absent = [wording.unreachable(entity.name) for entity in unreachable]
    if not states:
        raise OwnwordsError(wording.unreachable(target.name))
    call = commands.call(action, states)
    snapshot = Snapshot.take(call, link.states, link.last_on)
    result = follower.run(call, {each: goal_of(call, state) for each, state in states.items()})
    if len(result.faults) == len(states):
        raise OwnwordsError(sentences(msg("{action}: not done.", action=label), wording.few(result.faults)))
    reply = sentences(_verdict(label, result, bool(absent)), wording.few([*result.faults, *absent]))
    confirmed = result.confirmed and not (result.faults or result.travelling or absent)
    outcome = Outcome(reply, failed=bool(result.faults), confirmed=confirmed)
    if snapshot is None or any(commands.needs_code(entity) for entity in target.entities):
        return outcome
    return replace(
        outcome,
        undo=partial(_undo, snapshot, link, follower),
        undo_label=_undo_label(target.name, snapshot.before),
        undo_caveat=snapshot.caveat,
    )


def _verdict(label: str, result: CallResult, some_absent: bool) -> str:
    if result.faults or some_absent:
        return msg("{action}: partly done.", action=label)
    if result.travelling:
        return msg("{action}: under way.", action=label)
    return msg("{action}: done.", action=label) if result.confirmed else wording.sent(label)


def _undo_label(name: str, before: Mapping[str, EntityState]) -> str:
    if len(was := {wording.state(state) for state in before.values()}) == 1:
        return msg("Put {thing} back to {state}", thing=name, state=was.pop())
    return msg("Put {thing} back as before", thing=name)


def _undo(snapshot: Snapshot, link: Link, follower: Follower) -> None:
    link.ready()
    for entity_id, before in snapshot.before.items():
        if link.states.get(entity_id, {}).get("state", "unavailable") == "unavailable":
            raise OwnwordsError(wording.unreachable(name_in(before)))
    for call, goals in snapshot.steps(link.states):
        if faults := follower.run(call, goals).faults:
            raise OwnwordsError(sentences(msg("That could not be put back."), wording.few(faults)))
