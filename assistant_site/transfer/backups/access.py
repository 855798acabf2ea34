"""Keep a restore from undoing changes to who may get in.

It works in SQL on the unpacked copy, whose tables may be those of an older release.
"""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

# The rows that give access, each with the column that says whose they are.
_GRANTS = {"api_token": "owner_id", "transfer_feed": "owner_id", "core_privateaddress": "member_id"}
# An id alone could be somebody else's, in another household or after an earlier restore.
_FIND_KNOWN = """
    CREATE TEMP TABLE known AS
    SELECT id, present.password, present.is_active, present.is_superuser
    FROM main.core_user JOIN live.core_user AS present USING (id, date_joined)
"""
_DESCRIBE = """
    SELECT username,
        (SELECT count(*) FROM main.api_token WHERE owner_id = member.id),
        EXISTS (SELECT 1 FROM main.transfer_feed WHERE owner_id = member.id)
    FROM main.core_user AS member ORDER BY username
"""


@dataclass(frozen=True)
class OldAccess:
    """A member whose password, tokens and calendar address are those of the backup."""

    name: str
    tokens: int
    has_feed: bool


def carry_over(*, live: Path, copy: Path) -> list[OldAccess]:
    """End the copy's logins, and give its members the access that they have in the live database.

    Return the members of whom the live database says nothing, as when it is missing or damaged.
    """
    with closing(sqlite3.connect(copy)) as database:
        with database:
            database.execute("DELETE FROM django_session")
        known = _take_from(live, database) if live.exists() else set()
        return [
            OldAccess(name, tokens, bool(has_feed))
            for name, tokens, has_feed in database.execute(_DESCRIBE)
            if name not in known
        ]


def _take_from(live: Path, database: sqlite3.Connection) -> set[str]:
    """Return the names of the members found in both databases."""
    try:
        database.execute("ATTACH ? AS live", [str(live)])
        database.execute(_FIND_KNOWN)
        with database:
            _take_accounts(database)
            for table, owner in _GRANTS.items():
                _take_grants(database, table, owner)
    except sqlite3.DatabaseError:
        return set()
    return {
        name for (name,) in database.execute("SELECT username FROM known JOIN core_user USING (id)")
    }


def _take_accounts(database: sqlite3.Connection) -> None:
    """Rights are taken only if that leaves somebody to manage the household."""
    manager = database.execute("SELECT 1 FROM known WHERE is_active AND is_superuser").fetchone()
    columns = "password, is_active, is_superuser" if manager else "password"
    database.execute(
        f"UPDATE main.core_user SET ({columns}) ="
        f" (SELECT {columns} FROM known WHERE known.id = core_user.id)"
        " WHERE id IN (SELECT id FROM known)"
    )


def _take_grants(database: sqlite3.Connection, table: str, owner: str) -> None:
    in_copy, in_live = (
        {column[1] for column in database.execute(f"PRAGMA {schema}.table_info({table})")}
        for schema in ("main", "live")
    )
    theirs = f"WHERE {owner} IN (SELECT id FROM known)"
    if in_copy:
        database.execute(f"DELETE FROM main.{table} {theirs}")
    if in_copy and in_live:
        columns = ", ".join(f'"{name}"' for name in (in_copy & in_live) - {"id"})
        database.execute(
            f"INSERT OR IGNORE INTO main.{table} ({columns})"
            f" SELECT {columns} FROM live.{table} {theirs} ORDER BY id"
        )
