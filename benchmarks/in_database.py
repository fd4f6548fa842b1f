"""Ranking a Parquet file where it lies, beside a plain GROUP BY of each column."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.timing import heading

NUMBERS = {
    "every number distinct": "random()",
    "numbers of four digits": "round(random(), 4)",
}
MEASURED = """
import json, sys, time
start = time.perf_counter()
{work}
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
print(json.dumps([time.perf_counter() - start, peak]))
"""
OURS = "import tui_tree; tui_tree.rank(sys.argv[1], 'y', in_database=True)"
# Only the number of groups is fetched, which spares DuckDB sending them.
PLAIN = """
import duckdb
duckdb.sql("SET enable_progress_bar = false")
table = duckdb.read_parquet(sys.argv[1])
for name in table.columns[:-1]:
    table.aggregate(f"{name}, y, count(*)").count("*").fetchall()
"""


def write(path, rows, number):
    """Two of the four fractions tell of the class. The rest are noise, which prunes worst."""
    columns = [
        *(f"{number} AS x{at}" for at in range(4)),
        *(f"(random() * {most})::INT AS n{most}" for most in (100, 1000)),
        *(f"'v' || (random() * {most})::INT AS c{most}" for most in (5, 50, 500)),
    ]
    with duckdb.connect() as connection:
        connection.sql("SET enable_progress_bar = false")
        connection.sql("SELECT setseed(0)").fetchall()
        connection.sql(
            "SELECT *, if(x0 + x1 / 2 + random() > 1.2, 'yes', 'no') AS y "
            f"FROM (SELECT {', '.join(columns)} FROM range({rows}))"
        ).write_parquet(str(path))


def measured(work, path):
    """In a process of its own, imports and all."""
    command = [sys.executable, "-c", MEASURED.format(work=work), path]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def report():
    heading("Opening and ranking Parquet", "Table", "Time", "Peak", "GROUP BY", "Times as long")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "t.parquet")
        for name, number in NUMBERS.items():
            for rows in (10_000_000, 100_000_000):
                write(path, rows, number)
                (ours, peak), (plain, _) = measured(OURS, path), measured(PLAIN, path)
                figures = (
                    f"{ours:.1f} s | {peak / 1e6:,.0f} MB | {plain:.1f} s | {ours / plain:.2f}"
                )
                print(f"| {rows:,} × 10, {name} | {figures} |", flush=True)
