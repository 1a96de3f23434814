"""How often the user does each action, by any means. Only counts are kept, and no times."""

from collections import Counter

from ownwords.dialogue import Action
from ownwords.frames import Frame
from ownwords.profile import Profile

SETTING = "usage"
KEPT = 200


def note(profile: Profile, action: Action) -> None:
    if not action.teachable or action.is_move:
        return
    with profile.transaction():
        counts = _counts(profile)
        count = counts.pop(action.frame, 0) + 1
        kept = [(action.frame, count), *counts.most_common(KEPT - 1)]
        profile.set(SETTING, [(frame.name, dict(frame.slots), count) for frame, count in kept])


def most_done(profile: Profile) -> list[Frame]:
    return [frame for frame, _ in _counts(profile).most_common()]


def _counts(profile: Profile) -> Counter[Frame]:
    return Counter({Frame(name, slots): count for name, slots, count in profile.get(SETTING, [])})
