"""The SQLite file: its format, who may read it, and transactions that survive a crash or a full disk."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from ownwords.frames import OwnwordsError
from ownwords.locale import msg

APPLICATION_ID = int.from_bytes(b"ownw")
FORMAT_VERSION = 3
BUSY_SECONDS = 60
"""How long to wait for another process. The longest write is the import of a large manifest."""
SMALLEST_DATABASE = 512

_FORMAT_1 = """
CREATE TABLE devices (name TEXT PRIMARY KEY, schema TEXT NOT NULL);
CREATE TABLE demonstrations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL, action TEXT NOT NULL,
    candidates TEXT NOT NULL, source TEXT NOT NULL, origin TEXT, created TEXT NOT NULL,
    seconds REAL NOT NULL);
CREATE INDEX demonstrations_by_digest ON demonstrations (digest);
CREATE TABLE recordings (
    id INTEGER PRIMARY KEY REFERENCES demonstrations ON DELETE CASCADE, padding BLOB, audio BLOB NOT NULL);
CREATE TABLE words (id INTEGER PRIMARY KEY AUTOINCREMENT, word TEXT NOT NULL UNIQUE);
CREATE TABLE texts (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE revisions (topic TEXT PRIMARY KEY, number INTEGER NOT NULL)
"""

# In format 1, a profile that was used live (and so has the controls) took words from unconfirmed transcripts.
_FORMAT_2 = """
CREATE TABLE frames (name TEXT PRIMARY KEY, device TEXT NOT NULL, frame TEXT NOT NULL);
INSERT INTO frames SELECT key, devices.name, key FROM devices, json_each(devices.schema, '$.frames');
ALTER TABLE words ADD COLUMN demonstration INTEGER REFERENCES demonstrations ON DELETE CASCADE;
ALTER TABLE texts ADD COLUMN demonstration INTEGER REFERENCES demonstrations ON DELETE CASCADE;
ALTER TABLE words ADD COLUMN confirmed INTEGER NOT NULL DEFAULT 1;
UPDATE words SET confirmed = 0 WHERE EXISTS (SELECT 1 FROM devices WHERE name = 'controls')
"""
_FORMAT_3 = (
    "CREATE TABLE voices (key TEXT PRIMARY KEY, text TEXT NOT NULL, padding BLOB, audio BLOB NOT NULL)"
)
_MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
"""What makes each format from the one before it."""

PADDING = "zeroblob(4096)"
"""Goes before private data in a row. SQLite wipes a deleted row, but not the copies of its first page that
rebalancing has left behind; this makes that page hold nothing."""

REPLACED = -1
"""Our own code, beside SQLite's."""
_ADVICE = {
    sqlite3.SQLITE_FULL: msg("the disk is full; free some space and try again"),
    sqlite3.SQLITE_IOERR: msg("the disk refused; it may be full or failing"),
    sqlite3.SQLITE_BUSY: msg("another program has kept the profile locked; close it and try again"),
    sqlite3.SQLITE_READONLY: msg("the profile cannot be written to"),
    sqlite3.SQLITE_CANTOPEN: msg("the profile cannot be opened; check its permissions and the free space"),
    REPLACED: msg("the profile was replaced or moved while in use; restart ownwords to open it afresh"),
    sqlite3.SQLITE_NOTADB: "not an ownwords profile",
    sqlite3.SQLITE_CORRUPT: msg(
        "the profile is damaged; use a backup, or see what `ownwords export` can save"
    ),
}


class StorageError(OwnwordsError):
    """SQLite could not do something. Whatever was stored before is as it was."""

    def __init__(self, name: object, error: Exception | None) -> None:
        """An `error` that is not SQLite's came from what SQLite handed back, which must then be damaged.

        With none, the file has been replaced.
        """
        usual = sqlite3.SQLITE_ERROR if isinstance(error, sqlite3.Error) else sqlite3.SQLITE_CORRUPT
        self.code = REPLACED if error is None else getattr(error, "sqlite_errorcode", usual) & 0xFF
        advice = _ADVICE.get(self.code) or msg("the profile cannot be used ({cause})", cause=str(error))
        super().__init__(msg("{subject}: {detail}", subject=str(name), detail=advice))


class Database:
    """One connection, shared by threads in turn. With no path, it lives in memory.

    The journal is SQLite's rollback journal, so that at rest the profile is one file and nothing that was
    deleted lingers in a log.
    """

    def __init__(self, path: Path | None, create: bool) -> None:
        self._name = path or "profile"
        self._lock = threading.RLock()
        self._opened: tuple[Path, os.stat_result] | None = None
        self._overwritten = self._detached = False
        with self.locked():
            self._connection = _connect(":memory:" if path is None else self._address(path, create))
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise
        if path is not None:
            self._opened = path.resolve(), (opened := path.stat())
            if opened.st_mode & 0o077:
                with suppress(OSError):  # a read-only disk, or one with no permissions
                    path.chmod(opened.st_mode & 0o700)

    def check_in_place(self) -> None:
        """Raise StorageError if the file is no longer the one that was opened."""
        if self.is_lost():
            raise StorageError(self._name, None)

    def is_lost(self) -> bool:
        """Whether the file has been moved, deleted or overwritten."""
        with self.locked():
            try:
                if not self._replaced and self._version != FORMAT_VERSION:
                    self.let_go()
            except StorageError as error:
                if error.code != sqlite3.SQLITE_NOTADB:
                    raise
                self.let_go()
            return self._replaced

    def let_go(self) -> None:
        """The file has been overwritten. What we hold in memory would not fit it, so every use now fails."""
        with self.locked():
            self._connection.close()
            self._connection, self._overwritten = _connect(":memory:"), True
            self.run("PRAGMA query_only = ON")

    def reopen(self, accept: Callable[[Database], bool]) -> bool:
        """If the file has gone, change to the one now at its path, once there is one that we `accept`.

        Meanwhile a copy is read, since the old connection could take the new file's journal for its own.
        """
        with self.locked():
            if not (self._opened and self._replaced) or self._overwritten or self._connection.in_transaction:
                return False
            if not self._detached:
                self._read_a_copy()
                self._detached = True
            with suppress(OSError, OwnwordsError):  # it may be only partly there
                if (path := self._opened[0]).stat().st_size:
                    with closing(Database(path, create=False)) as new:
                        if accept(new):
                            self._connection, new._connection = new._connection, self._connection
                            self._opened, self._detached = new._opened, False
            return not self._detached

    @property
    def _replaced(self) -> bool:
        if self._opened is None:
            return self._overwritten
        path, opened = self._opened
        try:
            return self._overwritten or self._detached or not os.path.samestat(path.stat(), opened)
        except OSError:
            return True

    def run(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with self.locked():
            return self._connection.execute(statement, values).fetchall()

    def read[T](self, build: Callable[..., T], query: str, values: Sequence[object] = ()) -> list[T]:
        """`build(*row)` for each row."""
        rows = self.run(query, values)
        try:
            return [build(*row) for row in rows]
        except (LookupError, TypeError, ValueError) as error:
            raise StorageError(self._name, error) from error

    def insert(self, statement: str, values: Sequence[object]) -> int:
        """Run an INSERT and give the new row's id."""
        with self.locked():
            return self._connection.execute(statement, values).lastrowid or 0

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[None]:
        """All or nothing, and on the disk when it ends. Inside another, it is part of that one."""
        with self.locked():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    def abandon(self, tables: Sequence[str]) -> None:
        """Drop tables too damaged to walk: forget them, then rewrite the file from what is left."""
        with self.locked():
            self.run("PRAGMA writable_schema = ON")
            try:
                with self.transaction():
                    for table in tables:
                        self.run("DELETE FROM sqlite_master WHERE tbl_name = ?", [table])
                    self.run(f"PRAGMA schema_version = {self.run('PRAGMA schema_version')[0][0] + 1}")
            finally:
                self.run("PRAGMA writable_schema = RESET")
            self.run("VACUUM")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """No other thread uses the connection meanwhile."""
        with self._lock:
            try:
                yield
            except (sqlite3.Error, UnicodeDecodeError) as error:
                raise StorageError(self._name, None if self._replaced else error) from error
            except UnicodeEncodeError as error:
                raise OwnwordsError(f"{error.object[:80]!r} is not valid text") from None

    def _address(self, path: Path, create: bool) -> str:
        try:
            if create and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
            size = path.stat().st_size
        except FileNotFoundError:
            raise OwnwordsError(f"{path}: no such profile") from None
        except OSError as error:
            raise OwnwordsError(f"{path}: cannot be used as a profile ({error.strerror})") from None
        if not path.is_file() or 0 < size < SMALLEST_DATABASE:
            raise OwnwordsError(f"{path}: not an ownwords profile")
        address = sqlite_uri(path.resolve())
        # Merely opening another program's database can change it, so look first as if it were read-only
        # media. What cannot be read this way may be a profile in mid-write, and is checked again once open.
        with (
            suppress(sqlite3.Error, UnicodeDecodeError),
            closing(sqlite3.connect(f"{address}?immutable=1", uri=True)) as peek,
        ):
            if size:
                self._check_format(peek)
        return f"{address}?mode=rw"

    def _check_format(self, connection: sqlite3.Connection) -> None:
        application, version, pages = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "page_count")
        )
        if pages and application != APPLICATION_ID:
            raise OwnwordsError(f"{self._name}: not an ownwords profile")
        if version > FORMAT_VERSION:
            raise OwnwordsError(
                f"{self._name}: made by a newer ownwords (format {version}; this one reads up to "
                f"{FORMAT_VERSION}); upgrade ownwords to open it"
            )

    def _set_up(self) -> None:
        with self.transaction(writing=False):
            self._check_format(self._connection)
        # EXTRA also syncs the folder, without which a power cut could bring the journal back.
        for setting in ("synchronous = EXTRA", "fullfsync = ON", "secure_delete = ON", "foreign_keys = ON"):
            self.run(f"PRAGMA {setting}")
        if (version := self._version) == FORMAT_VERSION:
            return
        try:
            self._migrate()
        except StorageError as error:
            if not version or error.code == sqlite3.SQLITE_BUSY:
                raise
            self._read_a_copy()

    @property
    def _version(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    def _migrate(self) -> None:
        with self.transaction():
            for migration in _MIGRATIONS[self._version :]:  # another process may have got there first
                for statement in migration.split(";"):
                    self.run(statement)
            self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _read_a_copy(self) -> None:
        """A profile that cannot be upgraded or kept open where it is can still be read and exported."""
        with self.locked():
            self._connection.backup(copy := _connect(":memory:"))
            self._connection.close()
            self._connection = copy
        self._migrate()
        self.run("PRAGMA query_only = ON")


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(
        address, timeout=BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False
    )


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so the server of a Windows network path has to be part of the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)
