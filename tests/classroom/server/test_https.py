"""A password never travels in clear. No test listens off loopback."""

import hashlib
import socket
import ssl
import subprocess
import sys
from datetime import timedelta

import aiohttp
import pytest
from cryptography.hazmat.primitives import serialization

from tests.classroom.server.served import READY, WEB, Server
from tests.ui.terminal.session import PROGRAM
from tui_tree.classroom.server.addresses import addresses_of
from tui_tree.errors import UserError
from tui_tree.web.seats import certificate
from tui_tree.web.seats.certificate import certified_name, own_certificate, tls_context
from tui_tree.web.seats.door import WebOptions, protection, proxy_address


def protect(host, folder, **options):
    return protection(WebOptions(host, 0, **options), addresses_of(host), folder)


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost"])
def test_loopback_needs_no_certificate(folder, host):
    assert protect(host, folder) == (None, [])
    assert not list(folder.glob("*.pem"))


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7"])
@pytest.mark.parametrize("proxy", [None, proxy_address("https://lab.example/")])
def test_any_other_address_gets_one_that_is_private_and_lasts(folder, host, proxy):
    tls, lines = protect(host, folder, proxy=proxy)
    made = folder / "certificate.pem"
    text = made.read_text()
    der = ssl.PEM_cert_to_DER_cert(text[text.index(ssl.PEM_HEADER) :])
    assert tls and hashlib.sha256(der).hexdigest() in lines[-1]
    assert made.stat().st_mode & 0o777 == 0o600
    assert protect(host, folder)[1] == lines


def test_one_that_has_run_out_is_replaced_and_a_damaged_one_is_not(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(certificate, "LIFE", timedelta(hours=1))
        old = own_certificate(folder, "lectern").read_text()
    assert own_certificate(folder, "lectern").read_text() != old
    (folder / "certificate.pem").write_text("damaged")
    with pytest.raises(UserError, match="Restore it"):
        own_certificate(folder, "lectern")


def test_the_address_is_given_under_the_certificates_name(tmp_path):
    assert certified_name(own_certificate(tmp_path, "lab.example")) == "lab.example"


def test_a_faulty_certificate_gets_a_message(tmp_path):
    good = own_certificate(tmp_path, "lectern")
    (tmp_path / "other").mkdir()
    other = own_certificate(tmp_path / "other", "lectern")
    locked = serialization.load_pem_private_key(good.read_bytes(), None).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"word"),
    )
    (tmp_path / "locked").write_bytes(locked)
    for files, problem in [
        ([tmp_path / "absent"], "Can't read .*absent"),
        ([good, tmp_path], "Can't read"),
        ([tmp_path / "locked"], "must hold a PEM certificate"),
        ([good, other], "its key"),
        ([good, tmp_path / "locked"], "has a passphrase"),
    ]:
        with pytest.raises(UserError, match=problem):
            tls_context(*files)


@pytest.mark.parametrize(
    "text",
    ["http://lab.example/", "lab.example", "https://", "https://a.example/?b", "https://[", ""],
)
def test_a_proxy_must_be_an_https_address(text):
    with pytest.raises(UserError, match="must be HTTPS"):
        proxy_address(text)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
async def test_with_a_certificate_there_is_only_https(folder, tmp_path):
    made = own_certificate(tmp_path, "127.0.0.1")
    trusting = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=made))
    with Server(folder, *WEB, "--certificate", made) as server:
        async with server.browser("seat01", connector=trusting) as client:
            assert [cookie["secure"] for cookie in client.cookie_jar] == [True]
            async with server.tab(client) as tab:
                await tab.sees(READY)
            with pytest.raises(aiohttp.ClientError):
                await client.get(server.address.replace("https:", "http:"))
        assert "Traceback" not in server.printed


def test_a_web_port_in_use_gets_a_message(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ["--port", "0", "--web", "--web-port", str(taken.getsockname()[1])]
        command = [*PROGRAM, "serve", folder, *options]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.endswith("already in use. Choose another with --web-port.\n")
