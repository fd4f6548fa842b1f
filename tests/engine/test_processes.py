"""Work that moves to other processes gives what it would have given here."""

import os
import sys
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, run

import numpy as np
import pytest

import tui_tree
from tests.engine.tables import dataset
from tui_tree.engine import processes
from tui_tree.engine.processes import each_part
from tui_tree.engine.progress import Cancelled, unwatched
from tui_tree.errors import UserError

ROOT = Path(__file__).parents[2]
DATA = dataset({"x": [1.0, 2.0]}, ["p", "q"])


def share_everything(monkeypatch):
    monkeypatch.setattr(processes, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(processes, "WORTH_SECONDS", 0)
    monkeypatch.setattr(processes, "_cores", lambda: 2)


def place(part, progress):
    progress(0.5)
    return part, os.getpid()


def test_quick_work_stays_here():
    assert each_part(place, 3, DATA, unwatched) == [(n, os.getpid()) for n in range(3)]


def test_slow_work_moves_and_comes_back_in_order(monkeypatch):
    share_everything(monkeypatch)
    reports = []
    parts, places = zip(*each_part(place, 5, DATA, reports.append), strict=True)
    assert parts == (0, 1, 2, 3, 4)
    assert os.getpid() not in places
    assert np.diff(reports).min() >= 0
    assert reports[-1] == 1


def test_a_large_table_is_not_copied(monkeypatch):
    share_everything(monkeypatch)
    monkeypatch.setattr(processes, "MOST_CELLS", 1)
    assert {pid for _, pid in each_part(place, 3, DATA, unwatched)} == {os.getpid()}


def test_a_worker_starts_no_workers(monkeypatch):
    def cores(_part, progress):
        progress(0.5)
        return processes.processes_for(DATA)

    share_everything(monkeypatch)
    assert each_part(cores, 2, DATA, unwatched) == [1, 1]


def test_an_error_comes_back_as_it_was(monkeypatch):
    def refuse(_part, progress):
        progress(0.5)
        raise UserError("Too many nodes.")

    share_everything(monkeypatch)
    with pytest.raises(UserError, match=r"^Too many nodes\.$"):
        each_part(refuse, 2, DATA, unwatched)


def test_if_a_worker_dies_the_work_is_done_here(monkeypatch):
    here = os.getpid()

    def die_elsewhere(part, progress):
        progress(0.5)
        return part if os.getpid() == here else os._exit(1)

    share_everything(monkeypatch)
    assert each_part(die_elsewhere, 3, DATA, unwatched) == [0, 1, 2]


def test_cancelling_ends_the_workers(monkeypatch, tmp_path):
    def stall(_part, progress):
        progress(0.5)
        (tmp_path / str(os.getpid())).touch()
        time.sleep(600)

    def cancel(_done):
        if any(tmp_path.iterdir()):
            raise Cancelled

    share_everything(monkeypatch)
    with pytest.raises(Cancelled):
        each_part(stall, 2, DATA, cancel)
    with pytest.raises(ProcessLookupError):
        os.kill(int(next(tmp_path.iterdir()).name), 0)


def results():
    tree = tui_tree.grow("penguins", algorithm="cart")
    forest = tui_tree.forest("penguins", trees=6)
    folds = tui_tree.grow("penguins", algorithm="c45").cross_validate()
    return str(tree), tree.pruning().to_csv(), folds, str(forest)


def test_folds_and_forests_come_out_the_same(monkeypatch):
    monkeypatch.setattr("tui_tree.engine.forest.forest.CASES_TOGETHER", 700)
    monkeypatch.setattr(processes, "_cores", lambda: 1)
    here = results()
    share_everything(monkeypatch)
    assert results() == here


STALLING = """
import sys, time
from tests.engine.test_processes import DATA, processes, unwatched

def stall(part, progress):
    progress(0.5)
    print("working", flush=True)
    time.sleep(600)

class Captured:
    def fileno(self): return -1
    def flush(self): pass

sys.stderr = Captured()  # As under Textual.
processes.TRIAL_SECONDS = processes.WORTH_SECONDS = 0
processes._cores = lambda: 2
processes.each_part(stall, 2, DATA, unwatched)
"""


def test_no_worker_outlives_a_program_that_is_killed():
    program = Popen([sys.executable, "-c", STALLING], stdout=PIPE, stderr=DEVNULL, cwd=ROOT)
    assert program.stdout.readline().startswith(b"working")
    program.kill()
    program.communicate(timeout=60)  # The pipe ends once no process holds it.


def test_workers_run_nothing_from_the_working_folder(tmp_path):
    for name in "random", "signal", "pickle", "loky":
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r})" + STALLING.replace("600", "0")
    done = run([sys.executable, "-P", "-c", code], capture_output=True, cwd=tmp_path, check=True)
    assert done.stdout.count(b"working") == 2
    assert not (tmp_path / "ran").exists()
