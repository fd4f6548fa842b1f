"""The certificate for HTTPS: the lecturer's, or one that is made here and kept."""

from __future__ import annotations

import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tui_tree.classroom.server.roster import keep_private
from tui_tree.errors import UserError
from tui_tree.storage.atomic import write_atomically

OWN_CERTIFICATE = "certificate.pem"
LIFE = timedelta(days=825)
"""The longest that Apple's browsers accept."""


def tls_context(certificate: Path, key: Path | None = None) -> ssl.SSLContext:
    def no_passphrase() -> str:
        raise UserError(f"The key in {key or certificate} has a passphrase. Give one without.")

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    for path in filter(None, [certificate, key]):
        try:
            path.open("rb").close()
        except OSError as error:
            raise UserError(f"Can't read {path}: {error.strerror}.") from error
    try:
        context.load_cert_chain(certificate, key, no_passphrase)
    except ssl.SSLError as error:
        where = f"and {key} its key" if key else "with its key, or that must be given by --key"
        raise UserError(f"{certificate} must hold a PEM certificate, {where}.") from error
    return context


def own_certificate(folder: Path, name: str) -> Path:
    """A file with a key and its certificate. It is kept, so browsers ask about it only once."""
    path = folder / OWN_CERTIFICATE
    if not path.exists() or _read(path).not_valid_after_utc < datetime.now(UTC) + timedelta(days=1):
        write_atomically(path, _self_signed(name), private=True)
    keep_private(path)
    return path


def certified_name(path: Path) -> str | None:
    """A name that browsers will accept the certificate under."""
    with suppress(UserError, ValueError, x509.ExtensionNotFound):
        names = _read(path).extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        return next((n for n in names.get_values_for_type(x509.DNSName) if "*" not in n), None)
    return None


def fingerprint(path: Path) -> str:
    return _read(path).fingerprint(hashes.SHA256()).hex()


def _read(path: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(
            f"{path} can't be read as a certificate. Restore it, or delete it to get a new one."
        ) from error


def _self_signed(name: str) -> str:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "tui-tree class")])
    names = map(_general_name, dict.fromkeys([name, socket.gethostname()]))
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))  # Students' clocks may be behind.
        .not_valid_after(now - timedelta(days=1) + LIFE)
        .add_extension(x509.SubjectAlternativeName(list(names)), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return (secret + certificate.public_bytes(pem)).decode()


def _general_name(name: str) -> x509.GeneralName:
    with suppress(ValueError):
        return x509.IPAddress(ip_address(name))
    return x509.DNSName(name.encode("idna").decode())
