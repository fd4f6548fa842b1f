import subprocess
import sys

CHECK = """
import sys
from pathlib import Path
from tui_tree.classroom.server.fork_server import ForkServer

sys.modules.update(dict.fromkeys(["ibis", "duckdb", "psycopg", "pyreadstat", "sklearn"]))
ForkServer(Path(sys.argv[1]), light=False).close()
"""


def test_it_starts_without_the_other_extras(tmp_path):
    done = subprocess.run([sys.executable, "-c", CHECK, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
