"""One user's devices, demonstrations, words and settings."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from platformdirs import user_data_path

from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.frames.documents import frame_to_data, schema_from_data, schema_to_data
from ownwords.frames.naming import new_names, renamed
from ownwords.profile.cache import Cache
from ownwords.profile.database import PADDING, Database, StorageError
from ownwords.profile.records import Demonstration, NewDemonstration, StoredWord
from ownwords.profile.replacement import carry_over

type Topic = Literal["demonstrations", "words", "texts"]
"""Devices count as demonstrations, because they decide which ones can be learnt from."""
type TextKind = Literal["accepted", "supplied"]

KEPT_COMMANDS = 2_000
"""How many accepted commands' texts are kept, newest first."""


class NoSuchDemonstration(OwnwordsError):
    def __init__(self, id: int) -> None:
        super().__init__(f"there is no demonstration {id}")


def default_profile_path() -> Path:
    return Path(os.environ.get("OWNWORDS_PROFILE") or user_data_path("ownwords", False) / "default.profile")


class Profile:
    """One SQLite file, which threads and processes may share. A change is on disk when its call returns.

    The one exception is `update`.
    """

    def __init__(self, path: Path | str | None, create: bool = True) -> None:
        self.path = None if path is None else Path(path)
        self._database = Database(self.path, create)
        self._run = self._database.run
        self._parsed: dict[int, Demonstration] = {}
        self._unsaved: dict[str, dict[str, Any]] = {}
        self._last_seen: dict[str, str] = {}
        self._added: dict[str, Schema] = {}
        self.cache = Cache(self._database)

    @classmethod
    def in_memory(cls) -> Self:
        return cls(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def transaction(self, writing: bool = True) -> AbstractContextManager[None]:
        """Make several changes all or nothing, or several reads consistent."""
        return self._database.transaction(writing)

    def revision(self, topic: Topic) -> int:
        """A number that grows whenever any process changes something under `topic`."""
        return int(self._run("SELECT total(number) FROM revisions WHERE topic = ?", [topic])[0][0])

    def _revise(self, topic: Topic) -> None:
        self._run("REPLACE INTO revisions VALUES (?, ?)", [topic, self.revision(topic) + 1])

    # Settings and device state

    def get(self, key: str, default: Any = None) -> Any:
        """If the file is lost, devices go on with what was last in it."""

        def parsed(written: str) -> Any:
            value, self._last_seen[key] = json.loads(written), written
            return value

        with self._database.locked():
            try:
                values = self._database.read(parsed, "SELECT value FROM settings WHERE key = ?", [key])
            except StorageError:
                if not self._database.is_lost():
                    raise
                values = [json.loads(self._last_seen[key])] if key in self._last_seen else []
            if key in self._unsaved:
                return dict(*values, **self._unsaved[key])
        return values[0] if values else default

    def set(self, key: str, value: object) -> None:
        with self._database.locked():
            self._put(key, value)
            self._unsaved.pop(key, None)

    def _put(self, key: str, value: object) -> None:
        self._run("REPLACE INTO settings VALUES (?, ?)", [key, written := json.dumps(value)])
        self._last_seen[key] = written

    def update(self, key: str, changes: Mapping[str, object]) -> dict[str, Any]:
        """Change some entries of a stored mapping, and give it all. Other programs' entries stay.

        A light must switch even if the disk is full, so a change that it refuses is held for `save`.
        """
        with self._database.locked():
            self._unsaved[key] = self._unsaved.get(key, {}) | json.loads(json.dumps(dict(changes)))
            self.save()
            return dict(self.get(key))

    def save(self) -> str | None:
        """Store the changes that `update` is holding. If the profile cannot be written to, say why.

        If another copy of the profile has taken the file's place, that is used from now on.
        """
        with self._database.locked():
            try:
                if self._database.reopen(partial(carry_over, self._database)):
                    for schema in list(self._added.values()):  # they may be running
                        self.add_device(schema)
                self._database.check_in_place()
                if self._unsaved:
                    with self.transaction():
                        for key in self._unsaved:
                            self._put(key, self.get(key))
                    self._unsaved.clear()
            except StorageError as error:
                return str(error)
        return None

    # Devices

    def devices(self) -> list[Schema]:
        """With their frames under this profile's names: see `ownwords.frames.naming`."""
        query = "SELECT schema FROM devices ORDER BY name"
        with self.transaction(writing=False):
            own = self._database.read(lambda schema: schema_from_data(json.loads(schema)), query)
            return [renamed(schema, self.frame_names(schema.name)) for schema in own]

    def frame_names(self, device: str) -> dict[str, str]:
        """This profile's name for each frame that a device has, or once had."""
        return dict(self._run("SELECT frame, name FROM frames WHERE device = ?", [device]))

    def device_of(self, frame: Frame) -> str | None:
        rows = self._run("SELECT device FROM frames WHERE name = ?", [frame.name])
        return rows[0][0] if rows else None

    def add_device(self, schema: Schema) -> None:
        """Add or replace a device. No demonstration is lost, even one that no longer fits."""
        written, self._added[schema.name] = json.dumps(schema_to_data(schema)), schema
        if self._run("SELECT 1 FROM devices WHERE name = ? AND schema = ?", [schema.name, written]):
            return
        with self.transaction():
            known = self.frame_names(schema.name)
            taken = {row[0] for row in self._run("SELECT name FROM frames")}
            for frame, name in new_names(schema, taken).items():
                if frame not in known:
                    self._run("INSERT INTO frames VALUES (?, ?, ?)", [name, schema.name, frame])
            self._run("REPLACE INTO devices VALUES (?, ?)", [schema.name, written])
            self._revise("demonstrations")

    def remove_device(self, name: str) -> None:
        """Its demonstrations are kept for its return. No other device gets them."""
        self._added.pop(name, None)
        if not self._run("SELECT 1 FROM devices WHERE name = ?", [name]):
            return
        with self.transaction():
            used = {d.frame.name for d in self.demonstrations()} | {
                w.meaning.get("frame") for w in self.words()
            }
            for unused in set(self.frame_names(name).values()) - used:
                self._run("DELETE FROM frames WHERE name = ?", [unused])
            self._run("DELETE FROM devices WHERE name = ?", [name])
            self._revise("demonstrations")

    # Demonstrations

    def demonstrations(self) -> list[Demonstration]:
        """All of them, oldest first."""
        with self.transaction(writing=False):
            ids = dict(self._run("SELECT id, digest FROM demonstrations ORDER BY id"))
            if any(ids.get(id, known.digest) != known.digest for id, known in self._parsed.items()):
                self._database.let_go()
                self._database.check_in_place()
            self._parsed = {id: self._parsed.get(id) or self.demonstration(id) for id in ids}
            return list(self._parsed.values())

    def demonstration(self, id: int) -> Demonstration:
        columns = "id, action, candidates, created, source, origin, seconds, digest"
        return self._row(_demonstration, f"SELECT {columns} FROM demonstrations", id)

    def recording(self, id: int) -> bytes:
        """A demonstration's audio file, byte for byte as it was given."""
        return self._row(bytes, "SELECT audio FROM recordings", id)

    def _row[T](self, build: Callable[..., T], query: str, id: int) -> T:
        # As text, an id too large for SQLite's integers is merely absent.
        if not (rows := self._database.read(build, f"{query} WHERE id = ?", [str(id)])):
            raise NoSuchDemonstration(id)
        return rows[0]

    def add(self, new: NewDemonstration) -> tuple[Demonstration, bool]:
        """Store a demonstration, and say whether it is new: the same recording and action are stored once."""
        digest = hashlib.sha256(new.audio).hexdigest()
        with self.transaction():
            for (id,) in self._run("SELECT id FROM demonstrations WHERE digest = ?", [digest]):
                if (known := self.demonstration(id)).frame == new.frame:
                    return known, False
            action = json.dumps(frame_to_data(new.frame))
            candidates = json.dumps([frame_to_data(candidate) for candidate in new.candidates])
            created = datetime.now(UTC).isoformat(timespec="seconds")
            id = self._database.insert(
                "INSERT INTO demonstrations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                [digest, action, candidates, new.source, new.origin, created, new.seconds],
            )
            self._run(f"INSERT INTO recordings VALUES (?, {PADDING}, ?)", [id, new.audio])
            self._revise("demonstrations")
            return self.demonstration(id), True

    def delete(self, *ids: int) -> None:
        """Wipe demonstrations from the file, with their recordings and everything that came from them."""
        try:
            self._delete(ids)
        except StorageError as error:
            if error.code != sqlite3.SQLITE_CORRUPT:
                raise
            self.cache.discard()
            self._delete(ids)

    def _delete(self, ids: Iterable[int]) -> None:
        with self.transaction():
            for id in dict.fromkeys(ids):
                self._row(int, "SELECT id FROM demonstrations", id)
                for topic in ("words", "texts"):
                    if self._run(f"SELECT 1 FROM {topic} WHERE demonstration = ?", [id]):
                        self._revise(topic)
                self._run("DELETE FROM demonstrations WHERE id = ?", [id])
                self.cache.forget(id)
            self._revise("demonstrations")

    # What a helper has recorded, for us to say

    def voices(self) -> dict[str, Any]:
        """The text of each recording, by its key."""
        query = "SELECT key, text FROM voices ORDER BY rowid"
        return dict(self._database.read(lambda key, text: (key, json.loads(text)), query))

    def voice(self, key: str) -> bytes:
        if not (rows := self._database.read(bytes, "SELECT audio FROM voices WHERE key = ?", [key])):
            raise OwnwordsError(f"there is no recording {key!r}")
        return rows[0]

    def set_voice(self, key: str, text: object, audio: bytes) -> None:
        self._run(f"REPLACE INTO voices VALUES (?, ?, {PADDING}, ?)", [key, json.dumps(text), audio])

    def remove_voice(self, key: str) -> None:
        self._run("DELETE FROM voices WHERE key = ?", [key])

    # The user's additions to the grammar

    def words(self) -> list[StoredWord]:
        def word(id: int, written: str, confirmed: int, demonstration: int | None) -> StoredWord:
            text, meaning = json.loads(written)
            return StoredWord(id, text, meaning, bool(confirmed), demonstration)

        return self._database.read(word, "SELECT id, word, confirmed, demonstration FROM words ORDER BY id")

    def add_word(
        self, text: str, meaning: Mapping[str, Any], demonstration: int | None = None, confirms: bool = True
    ) -> int:
        """A word that came from a `demonstration` is deleted with it. Adding one again may confirm it."""
        word = json.dumps([text, meaning], sort_keys=True)
        with self.transaction():
            for id, confirmed in self._run("SELECT id, confirmed FROM words WHERE word = ?", [word]):
                if confirms and not confirmed:
                    self._run("UPDATE words SET confirmed = 1 WHERE id = ?", [id])
                    self._revise("words")
                return int(id)
            self._revise("words")
            return self._database.insert(
                "INSERT INTO words VALUES (NULL, ?, ?, ?)", [word, demonstration, confirms]
            )

    def remove_word(self, id: int) -> None:
        with self.transaction():
            if id not in (word.id for word in self.words()):
                raise OwnwordsError(f"there is no word {id}")
            self._run("DELETE FROM words WHERE id = ?", [id])
            self._revise("words")

    def texts(self, kind: TextKind) -> list[str]:
        return [row[0] for row in self._run("SELECT text FROM texts WHERE kind = ? ORDER BY id", [kind])]

    def sourced_texts(self) -> list[tuple[TextKind, str, int | None]]:
        """Each with the demonstration that it came from, if any."""
        return self._run("SELECT kind, text, demonstration FROM texts ORDER BY id")

    def add_texts(self, kind: TextKind, texts: Sequence[str], demonstration: int | None = None) -> None:
        with self.transaction():
            for text in texts:
                self._run("INSERT INTO texts VALUES (NULL, ?, ?, ?)", [kind, text, demonstration])
            older = "SELECT id FROM texts WHERE kind = 'accepted' ORDER BY id DESC LIMIT -1 OFFSET ?"
            self._run(f"DELETE FROM texts WHERE id IN ({older})", [KEPT_COMMANDS])
            self._revise("texts")

    def clear_texts(self) -> None:
        with self.transaction():
            self._run("DELETE FROM texts")
            self._revise("texts")


def _demonstration(id: int, action: str, candidates: str, created: str, *plain: Any) -> Demonstration:
    source, origin, seconds, digest = plain
    frame, *others = (Frame(a["frame"], a["slots"]) for a in [json.loads(action), *json.loads(candidates)])
    return Demonstration(
        id, frame, tuple(others), source, origin, datetime.fromisoformat(created), seconds, digest
    )
