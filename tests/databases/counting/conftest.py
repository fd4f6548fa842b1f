import os
import shutil
import sys
from itertools import count

import ibis
import pytest

from tui_tree.reading.databases.counting import counter, engines, store

POSTGRES_TYPES = {"f": "float8", "i": "bigint", "b": "boolean", "M": "timestamp", "O": "text"}
NUMBERS = count()


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    pyspark = pytest.importorskip("pyspark.sql")
    if not shutil.which("java"):
        pytest.skip("Java is not installed")
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    session = pyspark.SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield ibis.pyspark.connect(session)
    session.stop()


@pytest.fixture
def in_parquet(tmp_path):
    def place(frame):
        frame.to_parquet(path := tmp_path / f"table{next(NUMBERS)}.parquet", index=False)
        return str(path)

    return place


@pytest.fixture
def in_postgres(server):
    def place(frame):
        names = ('"' + name.replace('"', '""') + '"' for name in frame)
        kinds = (POSTGRES_TYPES[kind.kind] for kind in frame.dtypes)
        address = server.holding(f"CREATE TABLE t ({', '.join(map('{} {}'.format, names, kinds))})")
        with server.connection.cursor().copy("COPY t FROM STDIN (FORMAT csv)") as copy:
            copy.write(frame.to_csv(index=False, header=False))
        return address

    return place


@pytest.fixture
def in_spark(spark, in_parquet):
    def place(frame):
        session, name = spark.raw_sql("SELECT 1").sparkSession, f"t{next(NUMBERS)}"
        session.read.parquet(in_parquet(frame)).createOrReplaceTempView(name)
        return spark.table(name)

    return place


@pytest.fixture(params=["parquet", "postgres", "spark"])
def place(request):
    """Puts a frame in each engine, and gives the data to open."""
    return request.getfixturevalue(f"in_{request.param}")


@pytest.fixture
def as_if_large(monkeypatch):
    """A thousand rows then need a sample, ranges and recounts, as a billion would."""
    monkeypatch.setattr(store, "SAMPLE_ROWS", 300)
    monkeypatch.setattr(counter, "FEW_VALUES", 50)
    monkeypatch.setattr(counter, "RANGES_AT_ONCE", 120)


@pytest.fixture
def queries(monkeypatch):
    """Each query that was run, and how many rows it brought back."""
    asked, run = [], engines.Engine.run

    def noting(engine, sql):
        found = run(engine, sql)
        asked.append((sql, len(found)))
        return found

    monkeypatch.setattr(engines.Engine, "run", noting)
    return asked
