"""Which browser has given which seat's password."""

from __future__ import annotations

import secrets
from collections.abc import Mapping

from tui_tree.classroom.server.admission import Claim


class Logins:
    """One browser at a time has a seat, so a machine that a student has left stops having it."""

    def __init__(self, passwords: Mapping[str, str]) -> None:
        self._passwords = passwords
        self._claims: dict[str, Claim] = {}

    def begin(self, claim: Claim) -> str:
        """The token for the browser's cookie."""
        self.end(claim.user)
        token = secrets.token_urlsafe(32)
        self._claims[token] = claim
        return token

    def end(self, user: str) -> None:
        self._claims = {token: each for token, each in self._claims.items() if each.user != user}

    def user_of(self, token: str) -> str | None:
        claim = self._claims.get(token)
        return claim.user if claim and claim.holds(self._passwords) else None
