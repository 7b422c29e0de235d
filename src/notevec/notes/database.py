"""Notes from a SQL query, streamed."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from notevec.config.corpus import Database
from notevec.errors import UserError, require_extra
from notevec.notes.table import Table

if TYPE_CHECKING:
    from sqlalchemy import URL

# Drivers quote values and connection details in their messages, so only these fixed phrases are passed on.
_CAUSES = {
    "password": "the login was refused; check the user, and the password in ${variable}",
    "no such table": "a table in the query does not exist; check sql.query",
    "no such column": "a column in the query does not exist; check sql.query",
    "does not exist": "a table, column, role or database does not exist; check sql.query and sql.url",
    "syntax": "the query has a syntax error; check sql.query",
    "connect": "the server cannot be reached; check sql.url",
}


def parse_url(database: Database) -> "URL":
    require_extra("sqlalchemy", "sql")
    from sqlalchemy import exc, make_url

    try:
        url = make_url(database.url)
    except (exc.ArgumentError, ValueError):
        raise UserError("sql.url is not a SQLAlchemy URL; write it like postgresql://user@host/database") from None
    options = f"{dict(url.query)}".lower()
    if url.password is not None or "password" in options or "pwd" in options:
        raise UserError(f"sql.url holds a password; remove it, and put it in ${database.password_env}")
    return url.set(drivername="postgresql+psycopg") if url.drivername == "postgresql" else url


def database_file(database: Database) -> Path | None:
    url = parse_url(database)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def read_database(database: Database) -> Table:
    url = parse_url(database)
    if url.drivername == "postgresql+psycopg":
        require_extra("psycopg", "postgresql")
    if url.get_backend_name() != "sqlite":
        url = url.set(password=os.environ.get(database.password_env))
    from sqlalchemy import NullPool, create_engine, exc

    def rows() -> Iterator[Sequence[Any]]:
        try:
            with create_engine(url, poolclass=NullPool).connect() as connection:
                streaming = connection.execution_options(stream_results=True, yield_per=500, no_parameters=True)
                result = streaming.exec_driver_sql(database.query)  # as written: no colon or percent is a parameter
                yield list(result.keys())
                yield from result
        except (ImportError, exc.NoSuchModuleError):
            raise UserError(f"no driver for {url.drivername} is installed; install it with pip") from None
        except exc.SQLAlchemyError as error:
            said = str(getattr(error, "orig", "")).lower()
            cause = next((cause for sign, cause in _CAUSES.items() if sign in said), "try the query in its own client")
            cause = cause.replace("{variable}", database.password_env)
            raise UserError(f"the database gave an error ({type(error).__name__}): {cause}") from None

    stream = rows()
    return Table("the query's result", list(next(stream)), enumerate(stream, 1))
