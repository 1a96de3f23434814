"""What commands mean: frames, and the schemas that say which frames a device has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ownwords.frames.errors import OwnwordsError

LISTED_VALUES = 12
"""How many alternatives an error message spells out."""


@dataclass(frozen=True)
class Frame:
    """An action's meaning: its name, and a value for each slot that is filled."""

    name: str
    slots: Mapping[str, str] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash((self.name, frozenset(self.slots.items())))

    def __str__(self) -> str:
        return " ".join([self.name, *(f"{slot}={value}" for slot, value in self.slots.items())])

    def fits(self, action: Frame) -> bool:
        """Whether `action` agrees with everything that this frame says."""
        return self.name == action.name and self.slots.items() <= action.slots.items()

    def allows(self, action: Frame) -> bool:
        """Whether nothing in `action` contradicts this. A device may resolve a colour or a pronoun away."""
        return self.name == action.name and all(action.slots.get(s, v) == v for s, v in self.slots.items())


@dataclass(frozen=True)
class Candidates:
    """What can be done at this moment: whole `actions`, and `open` frames that take any values."""

    actions: tuple[Frame, ...] = ()
    open: frozenset[str] = frozenset()

    def __or__(self, other: Candidates) -> Candidates:
        return Candidates(self.actions + other.actions, self.open | other.open)


@dataclass(frozen=True)
class Schema:
    """A device's frames. `types` maps a type to its values; `frames` maps frame, then slot, to a type."""

    name: str
    types: Mapping[str, tuple[str, ...]]
    frames: Mapping[str, Mapping[str, str]]

    def __post_init__(self) -> None:
        for frame, slots in self.frames.items():
            for slot, kind in slots.items():
                if kind not in self.types:
                    raise OwnwordsError(f"slot {slot!r} of frame {frame!r} has the undefined type {kind!r}")

    def fault(self, frame: Frame) -> str | None:
        """Why this device cannot do `frame`, or None if it can."""
        if (slots := self.frames.get(frame.name)) is None:
            return f"the device has no frame {frame.name!r} (it has {some_of(self.frames)})"
        for slot, value in frame.slots.items():
            if slot not in slots:
                return f"frame {frame.name!r} has no slot {slot!r} (it has {some_of(slots)})"
            if value not in (values := self.types[slots[slot]]):
                return f"slot {slot!r} has no value {value!r} (it has {some_of(values)})"
        return None

    @staticmethod
    def merge(schemas: Iterable[Schema]) -> Schema:
        """All the devices as one. Types become `device/type`, so devices never share one by accident."""
        types: dict[str, tuple[str, ...]] = {}
        frames: dict[str, Mapping[str, str]] = {}
        owners: dict[str, str] = {}
        for schema in schemas:
            types |= {f"{schema.name}/{kind}": values for kind, values in schema.types.items()}
            for frame, slots in schema.frames.items():
                if owners.setdefault(frame, schema.name) != schema.name:
                    raise OwnwordsError(
                        f"devices {owners[frame]!r} and {schema.name!r} both have a frame {frame!r}"
                    )
                frames[frame] = {slot: f"{schema.name}/{kind}" for slot, kind in slots.items()}
        return Schema("+".join(dict.fromkeys(owners.values())), types, frames)


def some_of(names: Iterable[str]) -> str:
    listed = list(names)
    more = ", ..." if len(listed) > LISTED_VALUES else ""
    return ", ".join(listed[:LISTED_VALUES]) + more or "none"
