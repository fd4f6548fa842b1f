import os
from itertools import count

import pytest

from tests.databases.making import Server, file_database, golf_and_later
from tests.export.databases import throwaway_postgres


@pytest.fixture(autouse=True)
def no_login_of_the_users(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def server():
    with throwaway_postgres() as connection:
        yield Server(connection)


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def kind(request):
    return request.param


@pytest.fixture
def make(kind, request, tmp_path):
    """Gives the name of a database of each kind, after running some SQL in it."""
    if kind == "postgres":
        return request.getfixturevalue("server").holding
    numbers = count()
    return lambda sql: file_database(tmp_path / f"shop{next(numbers)}.{kind}", sql)


@pytest.fixture
def shop(tmp_path):
    return file_database(tmp_path / "shop.db", golf_and_later())


@pytest.fixture
def connections(monkeypatch):
    """Each database that the product has connected to."""
    from tui_tree.reading.databases import connection

    made, connected = [], connection.connected

    def noting(login):
        made.append(login.database)
        return connected(login)

    monkeypatch.setattr(connection, "connected", noting)
    return made
