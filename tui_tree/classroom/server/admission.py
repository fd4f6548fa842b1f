"""Who gets in, whether by SSH or in a browser.

Nothing is counted against an address or a user, so nobody can be locked out.
"""

from __future__ import annotations

import asyncio
import hmac
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

TRIES = 3
FIRST_DELAY = 1.0
"""Seconds before a wrong password is refused. It doubles with each try on a connection."""
MOST_STRANGERS = 200
"""Connections without a password yet, beyond one for each seat. The oldest then makes way."""
LOGIN_WAIT = 120
KEEPALIVE_EVERY = 30
"""Seconds between the checks that hang up a link that has died silently."""


@dataclass(frozen=True)
class Claim:
    """What a student typed. It stops holding if the lecturer resets that password."""

    user: str
    password: str = field(repr=False)

    def holds(self, passwords: Mapping[str, str]) -> bool:
        wanted, given = passwords.get(self.user, ""), self.password.encode(errors="replace")
        return bool(wanted) and hmac.compare_digest(wanted.encode(), given)


class Tries:
    """Those of one connection."""

    def __init__(self, passwords: Mapping[str, str]) -> None:
        self._passwords, self._wrong = passwords, 0

    @property
    def are_spent(self) -> bool:
        return self._wrong >= TRIES

    async def check(self, user: str, password: str) -> Claim | None:
        claim = Claim(user.strip().lower(), password.strip())
        if claim.holds(self._passwords):
            return claim
        self._wrong += 1
        await asyncio.sleep(FIRST_DELAY * 2 ** (self._wrong - 1))
        return None


class Strangers:
    """Connections that have yet to give a password, each known by what cuts it."""

    def __init__(self, seats: int) -> None:
        self._most = seats + MOST_STRANGERS
        self._oldest_first: list[Callable[[], None]] = []

    def add(self, cut: Callable[[], None]) -> None:
        self._oldest_first.append(cut)
        if len(self._oldest_first) > self._most:
            self._oldest_first.pop(0)()

    def forget(self, cut: Callable[[], None]) -> None:
        if cut in self._oldest_first:
            self._oldest_first.remove(cut)
