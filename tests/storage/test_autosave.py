import os
import shutil
import stat
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.export.models import chain
from tui_tree.errors import UserError
from tui_tree.model import Source
from tui_tree.storage import autosave
from tui_tree.storage.autosave import Autosave, state_folder
from tui_tree.storage.saved import save_model

SALES = Source("sales", "/data/sales.csv", "january")


def work(splits, source=SALES):
    return replace(chain(splits), source=source)


def leave(folder, model):
    """Save and quit, a second after all the work before, however coarse the disk's clock."""
    for path in folder.glob("*.json"):
        os.utime(path, (0, path.stat().st_mtime - 1))
    explorer = Autosave(folder)
    explorer.save(model)
    explorer.close()


def offered(explorer, source=SALES):
    model = explorer.last_offer = explorer.recoverable(source)
    return model and len(model.tree.leaves) - 1


def test_the_folder_and_its_files_are_private(tmp_path, monkeypatch):
    monkeypatch.setenv("TUI_TREE_STATE", str(tmp_path / "a" / "state"))
    folder = state_folder()
    leave(folder, work(1))
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}


def test_the_newest_work_is_found_by_contents_or_by_location(tmp_path):
    leave(tmp_path, work(1))
    leave(tmp_path, work(2))
    leave(tmp_path, work(3, Source("piped", None, "other")))
    explorer = Autosave(tmp_path)
    assert offered(explorer) == 2
    assert offered(explorer, replace(SALES, fingerprint="february")) == 2
    assert offered(explorer, replace(SALES, location="/moved.csv")) == 2
    assert offered(explorer, Source("piped", None, "third")) is None


def test_two_explorers_keep_their_own_work(tmp_path):
    first, second = Autosave(tmp_path), Autosave(tmp_path)
    first.save(work(1))
    assert offered(second) is None
    second.save(work(2))
    first.close()
    assert offered(Autosave(tmp_path)) == 1
    second.close()
    assert len(list(tmp_path.glob("*.json"))) == 2


def test_resuming_carries_on_in_the_same_file(tmp_path):
    leave(tmp_path, work(1))
    for splits in (1, 2, 3):
        explorer = Autosave(tmp_path)
        assert offered(explorer) == splits
        explorer.adopt(explorer.last_offer)
        assert offered(Autosave(tmp_path)) is None
        explorer.save(work(splits + 1))
        explorer.close()
    assert len(list(tmp_path.glob("*.json"))) == 1


@pytest.mark.parametrize("first_has_quit", [False, True])
def test_two_explorers_that_resume_the_same_work_part_ways(tmp_path, first_has_quit):
    leave(tmp_path, work(1))
    os.utime(next(tmp_path.glob("*.json")), (0, 0))
    first, second = Autosave(tmp_path), Autosave(tmp_path)
    assert offered(first) == offered(second) == 1
    first.adopt(first.last_offer)
    first.save(work(2))
    if first_has_quit:
        first.close()
    second.adopt(second.last_offer)
    second.save(work(3))
    first.close()
    assert offered(Autosave(tmp_path)) == 2


@pytest.mark.parametrize("after_resuming", [False, True])
def test_starting_afresh_neither_destroys_nor_hides_earlier_work(tmp_path, after_resuming):
    leave(tmp_path, work(5))
    explorer = Autosave(tmp_path)
    assert offered(explorer) == 5
    if after_resuming:
        explorer.adopt(explorer.last_offer)
    for splits in (0, 1, 0):
        explorer.save(work(splits))
    explorer.close()
    assert offered(Autosave(tmp_path)) == 5


def test_another_target_or_table_leaves_the_work_so_far(tmp_path):
    explorer = Autosave(tmp_path)
    explorer.save(work(4))
    explorer.save(replace(work(0), tree=replace(work(0).tree, target="x")))
    explorer.save(work(1, Source("other", "/other.csv", "other")))
    assert offered(Autosave(tmp_path)) == 4


def test_damaged_work_is_passed_over(tmp_path):
    leave(tmp_path, work(1))
    leave(tmp_path, work(2))
    max(tmp_path.glob("*.json"), key=os.path.getmtime).write_text("{")
    assert offered(Autosave(tmp_path)) == 1


def test_work_is_offered_after_a_kill(tmp_path):
    save_model(work(3), tmp_path / "tree.json")
    code = (
        "from tui_tree.storage.autosave import Autosave, load_model;"
        "explorer = Autosave('.'); explorer.save(load_model('tree.json'));"
        "print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline()
        assert offered(Autosave(tmp_path)) is None
        process.kill()
    assert offered(Autosave(tmp_path)) == 3


def test_the_folder_stays_bounded_but_keeps_what_is_open_or_not_ours(tmp_path, monkeypatch):
    monkeypatch.setattr(autosave, "KEPT_FOR_EACH_TARGET", 2)
    monkeypatch.setattr(autosave, "KEPT_FILES", 4)
    (tmp_path / "mine.json").write_text("{}")
    still_open = Autosave(tmp_path)
    still_open.save(work(9, Source("open", None, "open")))
    for splits in range(1, 6):
        leave(tmp_path, work(splits))
    assert len(list(tmp_path.glob("work-*.json"))) == 3
    assert offered(Autosave(tmp_path)) == 5
    for table in "abcdef":
        leave(tmp_path, work(1, Source(table, table, table)))
    assert len(list(tmp_path.glob("work-*.json"))) == 5
    assert len(list(tmp_path.iterdir())) <= 11
    assert (tmp_path / "mine.json").exists()
    still_open.close()
    assert offered(Autosave(tmp_path), Source("open", None, "open")) == 9


@pytest.mark.parametrize("limit", ["KEPT_FOR_EACH_TARGET", "KEPT_FILES"])
def test_many_trees_for_one_target_do_not_push_out_the_only_one_for_another(
    tmp_path, monkeypatch, limit
):
    monkeypatch.setattr(autosave, limit, 3)
    leave(tmp_path, replace(work(9), tree=replace(work(9).tree, target="homework")))
    for splits in range(1, 6):
        leave(tmp_path, work(splits))
    kept = list(Autosave(tmp_path).all_recoverable(SALES))
    assert len(kept) <= 4 and kept[-1].tree.target == "homework"


def test_there_is_no_room_for_work_that_would_push_out_another_latest_tree(tmp_path, monkeypatch):
    leave(tmp_path, work(1))
    leave(tmp_path, work(2))
    monkeypatch.setattr(autosave, "KEPT_FILES", 1)
    explorer = Autosave(tmp_path)
    explorer.require_room(work(3), "text", 100)
    with pytest.raises(UserError, match="Your trees together"):
        explorer.require_room(work(1, Source("other", "/other.csv", "other")), "text", 100)


def test_work_that_there_was_no_room_to_resume_is_not_written_over(tmp_path):
    leave(tmp_path, work(5))
    explorer = Autosave(tmp_path)
    explorer.adopt(model := explorer.recoverable(SALES))
    with pytest.raises(UserError, match="over the limit"):
        explorer.require_room(model, "text", 1)
    explorer.save(work(1))
    assert offered(Autosave(tmp_path)) == 5


def test_a_folder_that_was_deleted_is_made_again(tmp_path):
    explorer = Autosave(tmp_path)
    explorer.save(work(1))
    shutil.rmtree(tmp_path)
    explorer.save(work(2))
    explorer.close()
    assert offered(Autosave(tmp_path)) == 2


def test_an_unusable_folder_gives_a_message(tmp_path):
    (tmp_path / "file").touch()
    explorer = Autosave(tmp_path / "file" / "state")
    assert explorer.recoverable(SALES) is None
    with pytest.raises(UserError, match="Can't write"):
        explorer.save(work(1))
