"""Features and models. They can always be rebuilt, so a cache that fails is only ever a miss."""

import io
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import Schema
from ownwords.frames.documents import schema_from_data, schema_to_data
from ownwords.profile.database import PADDING, Database, StorageError

type Arrays = Mapping[str, NDArray[Any]]

KEPT_KEYS = 2
"""Trying another Whisper model or learner once does not cost the usual one its cache."""

_TABLES = {
    "features": "(demonstration INTEGER, key TEXT, padding BLOB, arrays BLOB, UNIQUE (demonstration, key))",
    "models": "(key TEXT UNIQUE, padding BLOB, arrays BLOB)",
}
_ABOUT = "ownwords.about"


@dataclass(frozen=True)
class CachedModel:
    """A model of the demonstrations `members`, last learnt afresh when there were `settled` of them."""

    schema: Schema
    members: tuple[int, ...]
    settled: int
    arrays: Arrays


class Cache:
    """Every entry is under a `key` that names the learner and the Whisper model that made it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def features(self, key: str, demonstration: int) -> Arrays | None:
        return self._read(
            "SELECT arrays FROM features WHERE demonstration = ? AND key = ?", demonstration, key
        )

    def keep_features(self, key: str, features: Mapping[int, Arrays]) -> None:
        with self._expendable(), self._database.transaction():
            self._create()
            for demonstration, arrays in features.items():
                # The SELECT skips a demonstration that was deleted while its features were being computed.
                self._database.run(
                    f"REPLACE INTO features SELECT id, ?, {PADDING}, ? FROM demonstrations WHERE id = ?",
                    [key, _pack(arrays), demonstration],
                )

    def model(self, key: str) -> CachedModel | None:
        arrays = self._read("SELECT arrays FROM models WHERE key = ?", key) or {}
        try:
            schema, members, settled = json.loads(arrays.pop(_ABOUT).item())
            return CachedModel(schema_from_data(schema), tuple(members), settled, arrays)
        except LookupError, TypeError, ValueError:  # none, or one that another release wrote
            return None

    def keep_model(self, key: str, model: CachedModel) -> None:
        about = np.array(json.dumps([schema_to_data(model.schema), model.members, model.settled]).encode())
        packed, run = _pack({**model.arrays, _ABOUT: about}), self._database.run
        with self._expendable(), self._database.transaction():
            self._create()
            if set(model.members) <= {row[0] for row in run("SELECT id FROM demonstrations")}:
                run(f"REPLACE INTO models VALUES (?, {PADDING}, ?)", [key, packed])
                newest = f"SELECT key FROM models ORDER BY rowid DESC LIMIT {KEPT_KEYS}"
                run(f"DELETE FROM features WHERE key NOT IN ({newest})")
                run(f"DELETE FROM models WHERE key NOT IN ({newest})")

    def forget(self, demonstration: int) -> None:
        """Remove all that was derived from a recording. Unlike the other methods, this one may fail."""
        self._create()
        self._database.run("DELETE FROM features WHERE demonstration = ?", [demonstration])
        self._database.run("DELETE FROM models")

    def discard(self) -> None:
        """Start again from nothing, after damage to the pages that hold the cache."""
        self._database.abandon(list(_TABLES))

    def _create(self) -> None:
        for table, columns in _TABLES.items():
            self._database.run(f"CREATE TABLE IF NOT EXISTS {table} {columns}")

    def _read(self, query: str, *values: object) -> dict[str, NDArray[Any]] | None:
        with self._expendable():
            for (packed,) in self._database.run(query, values):
                # The archive's checksums find damage, which surfaces as almost any kind of error.
                with suppress(Exception), np.load(io.BytesIO(packed), allow_pickle=False) as archive:
                    return dict(archive)
        return None

    @contextmanager
    def _expendable(self) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            if error.code == sqlite3.SQLITE_CORRUPT:
                with suppress(StorageError):
                    self.discard()


def _pack(arrays: Arrays) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()
