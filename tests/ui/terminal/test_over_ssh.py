import os
import shlex
import shutil
import signal
import subprocess
import tempfile

import pytest

from tests.ui.terminal.openssh import needs_sshd, sshd
from tests.ui.terminal.session import DOWN, PROGRAM, Session, is_running, wait_until

pytestmark = needs_sshd


def test_a_dropped_link_ends_the_process_and_keeps_the_work(tmp_path):
    remote = f"echo $$ > {tmp_path}/pid; exec {shlex.join(PROGRAM)} titanic"
    with sshd(tmp_path) as login:
        with Session([*login, "-t", remote], LC_ALL="C") as session:
            session.wait_for("1 leaf")
            session.press("s" + DOWN, "2 leaves", "0.219")
            assert session.output.isascii()
            os.kill(session.pid, signal.SIGKILL)
            wait_until(lambda: not is_running(int((tmp_path / "pid").read_text())))
        with Session([*login, "-t", remote]) as session:
            session.wait_for("resumes your earlier work")
            session.press("R", "2 leaves", "77.6%", "█")
            session.send("q")
            assert session.status() == 0


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_inside_tmux_over_ssh(tmp_path):
    # A socket's path must be short.
    with sshd(tmp_path) as login, tempfile.TemporaryDirectory(dir="/tmp") as short:
        tmux = ["tmux", "-f", "/dev/null", "-S", f"{short}/tmux"]
        remote = shlex.join([*tmux, "new-session", shlex.join([*PROGRAM, "titanic"])])
        try:
            with Session([*login, "-t", remote], size=(80, 25)) as session:
                session.wait_for("1 leaf", "┏━ 1 Tree")
                session.press("s" + DOWN, "2 leaves", "0.219")
                session.resize(50, 13)
                session.wait_for("This window is 50x12")
                session.resize(100, 30)
                session.wait_for("0.219", "q quit")
                session.send("q")
                assert session.status() == 0
        finally:
            subprocess.run([*tmux, "kill-server"], capture_output=True)
