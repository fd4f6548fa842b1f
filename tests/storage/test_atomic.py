import os
import resource
import stat
import subprocess
import sys
import threading

import pytest

from tui_tree.errors import UserError
from tui_tree.storage.atomic import write_atomically


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "tree.json"
    path.write_text("old")
    return path


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_text_is_written_as_given_with_nothing_left_over(old):
    write_atomically(old, "é\r\n")
    assert old.read_bytes() == b"\xc3\xa9\r\n"
    assert list(old.parent.iterdir()) == [old]


def test_permissions_are_kept_or_private_or_as_usual(old):
    usual = mode(old)
    old.chmod(0o640)
    write_atomically(old, "new")
    assert mode(old) == 0o640
    write_atomically(old, "new", private=True)
    assert mode(old) == 0o600
    write_atomically(old.with_name("n" * 250), "new")
    assert mode(old.with_name("n" * 250)) == usual


def test_a_link_stays_a_link(old):
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert old.read_text() == "new"


def test_a_write_that_runs_out_of_room_leaves_the_old_file_whole(old):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(UserError, match=r"Can't write .*tree\.json"):
            write_atomically(old, "x" * 100_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_a_full_disk_is_named(old, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="disk is full"):
        write_atomically(old, "new")
    assert old.read_text() == "old"


@pytest.mark.skipif(os.geteuid() == 0, reason="nothing is read-only for root")
@pytest.mark.parametrize("locked", ["file", "folder"])
def test_read_only_is_respected(old, locked):
    (old if locked == "file" else old.parent).chmod(0o500)
    with pytest.raises(UserError, match="read-only"):
        write_atomically(old, "new")
    old.parent.chmod(0o700)
    assert old.read_text() == "old"


def test_a_wrong_place_is_named(tmp_path):
    with pytest.raises(UserError, match="is a folder"):
        write_atomically(tmp_path, "new")
    with pytest.raises(UserError, match="folder doesn't exist"):
        write_atomically(tmp_path / "no" / "file", "new")


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=write_atomically, args=(pipe, "new"))
    writer.start()
    assert pipe.read_text() == "new"
    writer.join()
    assert pipe.is_fifo()


def test_standard_output_that_appends_to_a_file_loses_nothing(old):
    code = (
        "from tui_tree.storage.atomic import *; write_atomically('/dev/stdout', ' new'); print('!')"
    )
    with old.open("a") as output:
        subprocess.run([sys.executable, "-c", code], stdout=output, check=True)
    assert old.read_text() == "old new!\n"
