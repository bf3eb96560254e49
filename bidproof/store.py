"""`bidproof.db`: a SQLite log to which decisions are only ever appended."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from domain.base import BidproofError
from domain.decision import Decision

FILE = "bidproof.db"
FORMAT = 1
WAIT_SECONDS = 30

TABLES = {
    "decisions": """
        number INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, bid_id TEXT NOT NULL, target TEXT NOT NULL,
        value TEXT NOT NULL, rested_on TEXT NOT NULL, reason TEXT NOT NULL,
        who TEXT NOT NULL, verified INTEGER NOT NULL, "when" TEXT NOT NULL""",
    # What each bid's folder was called and held when a decision was made, so that it is known after a renaming.
    "bids": "number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, name TEXT NOT NULL, hashes TEXT NOT NULL",
}


@dataclass(frozen=True)
class KnownBid:
    id: str
    name: str
    hashes: frozenset[str]


@dataclass(frozen=True)
class History:
    decisions: tuple[Decision, ...] = ()
    bids: tuple[KnownBid, ...] = ()  # each as it was last seen


class Log:
    """The database within a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def history(self) -> History:
        decisions = tuple(
            Decision(**{**dict(row), "value": json.loads(row["value"])})
            for row in self._connection.execute("SELECT * FROM decisions ORDER BY number")
        )
        bids = {
            row["id"]: KnownBid(row["id"], row["name"], frozenset(row["hashes"].split()))
            for row in self._connection.execute("SELECT * FROM bids ORDER BY number")
        }
        return History(decisions, tuple(bids.values()))

    def append(self, decision: Decision) -> Decision:
        row = decision.model_dump(mode="json", exclude={"number"}) | {"value": json.dumps(decision.value)}
        names, slots = ", ".join(f'"{name}"' for name in row), ", ".join(f":{name}" for name in row)
        cursor = self._connection.execute(f"INSERT INTO decisions ({names}) VALUES ({slots})", row)
        return decision.model_copy(update={"number": cursor.lastrowid})

    def remember(self, bids: Iterable[KnownBid]) -> None:
        known = self.history().bids
        for bid in (each for each in bids if each not in known):
            values = bid.id, bid.name, " ".join(sorted(bid.hashes))
            self._connection.execute("INSERT INTO bids (id, name, hashes) VALUES (?, ?, ?)", values)


def history(folder: Path) -> History:
    """Everything recorded for a tender. This creates nothing, and works in a read-only folder."""
    if not (folder / FILE).exists():
        return History()
    with _connected(folder / FILE) as connection:
        connection.execute("BEGIN")
        return Log(connection).history() if _format(connection, folder) else History()


def length(folder: Path) -> int:
    """How many decisions there are."""
    if not (folder / FILE).exists():
        return 0
    with _connected(folder / FILE) as connection:
        return connection.execute("SELECT count(*) FROM decisions").fetchone()[0] if _format(connection, folder) else 0


@contextmanager
def writing(folder: Path) -> Iterator[Log]:
    """One writer at a time; what it appends is kept whole or not at all."""
    with _connected(folder / FILE) as connection:
        connection.execute("BEGIN IMMEDIATE")
        if not _format(connection, folder):
            _create(connection)
        yield Log(connection)
        connection.execute("COMMIT")


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    # The default rollback journal keeps the log in one file, which is safe to copy and works on a network drive.
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            yield connection
    except sqlite3.OperationalError as error:
        raise BidproofError(f"{path} could not be used: {error}. Earlier decisions are unchanged.") from error
    except sqlite3.DatabaseError as error:
        raise BidproofError(f"{path} is damaged ({error}). Restore it from a copy; it holds the decisions.") from error


def _format(connection: sqlite3.Connection, folder: Path) -> int:
    """The database's format version, which is 0 until its tables are made."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise BidproofError(f"{folder / FILE} was written by a later bidproof (format {version}). Upgrade to open it.")
    return version


def _create(connection: sqlite3.Connection) -> None:
    for table, columns in TABLES.items():
        connection.execute(f"CREATE TABLE {table} ({columns})")
        for change in ("UPDATE", "DELETE"):
            connection.execute(
                f"CREATE TRIGGER no_{change.lower()}_of_{table} BEFORE {change} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
            )
    connection.execute(f"PRAGMA user_version = {FORMAT}")
