"""A dbt adapter for SQLite, with only what `dbt show` and `dbt compile` need."""

import datetime
import decimal
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt_common.exceptions import DbtDatabaseError

from dbt.adapters.base import AdapterPlugin
from dbt.adapters.contracts.connection import AdapterResponse, Connection, ConnectionState, Credentials
from dbt.adapters.exceptions import FailedToConnectError
from dbt.adapters.sql import SQLAdapter, SQLConnectionManager

# SQLite has few types. These give the values that other drivers give for a column of the declared type.
sqlite3.register_converter("boolean", lambda raw: raw == b"1")
sqlite3.register_converter("decimal_text", lambda raw: decimal.Decimal(raw.decode()))
sqlite3.register_converter("date", lambda raw: datetime.date.fromisoformat(raw.decode()))
sqlite3.register_converter("timestamp", lambda raw: datetime.datetime.fromisoformat(raw.decode()))


@dataclass
class LiteCredentials(Credentials):
    database: str | None = None
    schema: str = "main"
    path: str = ""
    password: str = ""

    @property
    def type(self) -> str:
        return "lite"

    @property
    def unique_field(self) -> str:
        return self.path

    def _connection_keys(self) -> tuple[str, ...]:
        return ("schema", "path")


class LiteConnections(SQLConnectionManager):
    TYPE = "lite"

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        given = connection.credentials
        if not Path(given.path).exists():
            # As careless as some real drivers are.
            raise FailedToConnectError(f"no database {given.path} accepts {given.password}")
        connection.handle = sqlite3.connect(
            given.path, isolation_level=None, check_same_thread=False, detect_types=sqlite3.PARSE_DECLTYPES
        )
        connection.state = ConnectionState.OPEN
        return connection

    def add_query(self, sql: str, auto_begin: bool = True, bindings: Any = None, **others: Any) -> Any:
        return super().add_query(sql, auto_begin, bindings or (), **others)

    def cancel(self, connection: Connection) -> None:
        connection.handle.interrupt()

    @classmethod
    def get_response(cls, cursor: sqlite3.Cursor) -> AdapterResponse:
        return AdapterResponse(_message="OK")

    @contextmanager
    def exception_handler(self, sql: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise DbtDatabaseError(str(error)) from error


class LiteAdapter(SQLAdapter):
    ConnectionManager = LiteConnections

    @classmethod
    def date_function(cls) -> str:
        return "datetime()"


Plugin = AdapterPlugin(
    adapter=LiteAdapter,
    credentials=LiteCredentials,
    include_path=str(Path(__file__).parents[2] / "include" / "lite"),
)
