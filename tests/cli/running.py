"""Run the command in this process, as a user would from a shell."""

import contextlib
import io
import json
from dataclasses import dataclass
from pathlib import Path

from tui_tree.cli.main import main

CASES = Path(__file__).parent.parent / "cases"
REFERENCE = Path(__file__).parent.parent / "reference"


@dataclass
class Result:
    status: int
    out: str
    err: str


def run(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    out.flush()
    return Result(status, out.buffer.getvalue().decode(), err.getvalue())


def run_json(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.status == 0, result.err
    return json.loads(result.out)
