from functools import partial

import duckdb
import pytest

from tests.export import databases


@pytest.fixture(scope="module")
def postgres():
    with databases.throwaway_postgres() as connection:
        yield connection


@pytest.fixture(scope="module")
def duck():
    with duckdb.connect(config={"threads": 2}) as connection:
        connection.execute("SET TimeZone = 'Asia/Tokyo'")
        yield connection


@pytest.fixture
def query_in(request):
    """Gives a dialect's way to load a file and run some SQL on it."""

    def query(dialect):
        if dialect == "sqlite":
            return databases.in_sqlite
        if dialect == "duckdb":
            return partial(databases.in_duckdb, request.getfixturevalue("duck"))
        return partial(databases.in_postgres, request.getfixturevalue("postgres"))

    return query
