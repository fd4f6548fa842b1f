"""Where the server listens, and what to say if it can't."""

from __future__ import annotations

import errno
import ipaddress
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from tui_tree.errors import UserError


def addresses_of(host: str) -> list[str]:
    """An empty name is every address of this machine."""
    found = socket.getaddrinfo(host or None, 0, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def is_loopback(addresses: list[str]) -> bool:
    return all(ipaddress.ip_address(each).is_loopback for each in addresses)


def public_name(host: str, addresses: list[str]) -> str:
    """What a student types."""
    is_everywhere = any(ipaddress.ip_address(each).is_unspecified for each in addresses)
    return socket.gethostname() if is_everywhere else host


@contextmanager
def explaining_failure(host: str, port: int, host_option: str, port_option: str) -> Iterator[None]:
    if not 0 <= port < 2**16:
        raise UserError(f"{port_option} must be from 0 to 65535.")
    try:
        yield
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        if number in (errno.EADDRINUSE, errno.EACCES):
            advice = f"{os.strerror(number).lower()}. Choose another with {port_option}"
            raise UserError(f"Can't listen on port {port}: {advice}.") from error
        raise UserError(
            f"Can't listen on '{host}'. Give {host_option} an address of this machine, or 0.0.0.0."
        ) from error
