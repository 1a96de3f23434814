"""Going on with a file that has taken the place of the open profile, such as a restored backup."""

from ownwords.profile.database import Database

_IDENTITIES = (
    "SELECT id, digest FROM demonstrations",
    "SELECT id, word FROM words",
    "SELECT name, json_array(device, frame) FROM frames",
    "SELECT json_array(device, frame), name FROM frames",
)
"""What a running program refers to by id or by name."""
_COUNTERS = {
    "revisions": "SELECT topic, number + 1 FROM revisions",
    "sqlite_sequence": "SELECT * FROM sqlite_sequence",
}


def carry_over(old: Database, new: Database) -> bool:
    """Make `new` look as if another program had changed `old`. False if an id or a name means another thing.

    Its counters then go past those of both, so that every change is noticed and no id is used twice.
    """
    with new.transaction():
        for query in _IDENTITIES:
            ours = dict(old.run(query))
            if any(ours.get(key, meaning) != meaning for key, meaning in new.run(query)):
                return False
        for row in old.run("SELECT * FROM frames"):
            new.run("INSERT OR IGNORE INTO frames VALUES (?, ?, ?)", row)
        for table, query in _COUNTERS.items():
            highest = dict(sorted([*old.run(query), *new.run(query)]))
            new.run(f"DELETE FROM {table}")
            for row in highest.items():
                new.run(f"INSERT INTO {table} VALUES (?, ?)", row)
    return True
