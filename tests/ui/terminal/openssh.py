"""OpenSSH's own client and server, on loopback, with no settings but these."""

import getpass
import os
import pwd
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.ui.terminal.session import wait_until

SSHD = shutil.which("sshd", path=f"{os.defpath}:/usr/sbin")
needs_ssh = pytest.mark.skipif(not shutil.which("ssh"), reason="needs OpenSSH's client")
CAN_LOG_IN = not pwd.getpwuid(os.getuid()).pw_shell.endswith(("nologin", "false"))
needs_sshd = pytest.mark.skipif(
    not (SSHD and shutil.which("ssh") and CAN_LOG_IN), reason="needs OpenSSH and a login account"
)
PRIVILEGE_FOLDER = Path("/run/sshd")


def ssh(port, user, *options):
    settings = [
        "StrictHostKeyChecking=no",
        "UserKnownHostsFile=/dev/null",
        "LogLevel=ERROR",
        "IdentityAgent=none",
        "SendEnv=LANG LC_* NO_COLOR",
        *options,
    ]
    flags = [f"-o{setting}" for setting in settings]
    return ["ssh", "-F", "/dev/null", *flags, "-p", str(port), f"{user}@127.0.0.1"]


def _sshd_command():
    """As root, sshd wants a system folder. It gets a private one, so none is left behind."""
    if os.getuid() or PRIVILEGE_FOLDER.is_dir():
        return [SSHD]
    for private in (["unshare", "--mount"], ["unshare", "--user", "--map-user=0", "--mount"]):
        with suppress(OSError):
            if not subprocess.run([*private, "true"], capture_output=True).returncode:
                script = (
                    f'mount -t tmpfs -o mode=755 none /run && mkdir {PRIVILEGE_FOLDER} && exec "$@"'
                )
                return [*private, "sh", "-c", script, "sh", SSHD]
    pytest.skip(f"sshd needs {PRIVILEGE_FOLDER}")


@contextmanager
def sshd(folder, more_settings=""):
    """Gives the command that logs this user in."""
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", folder / name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "sshd_config").write_text(
        f"""ListenAddress 127.0.0.1:{port}
HostKey {folder}/host
AuthorizedKeysFile {folder}/user.pub
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
PrintLastLog no
AcceptEnv LANG LC_* NO_COLOR
SetEnv TUI_TREE_STATE={os.environ["TUI_TREE_STATE"]}
Subsystem sftp internal-sftp
{more_settings}
"""
    )
    log = folder / "sshd.log"
    log.touch()
    server = subprocess.Popen([*_sshd_command(), "-D", "-f", folder / "sshd_config", "-E", log])
    try:
        wait_until(lambda: "listening" in log.read_text(), log.read_text)
        yield ssh(port, getpass.getuser(), f"IdentityFile={folder}/user", "BatchMode=yes")
    finally:
        server.terminate()
        server.wait()
