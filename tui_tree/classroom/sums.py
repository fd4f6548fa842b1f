"""A typed sum, such as 0.811 - 2/4, read by a small parser. Nothing is executed."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Context, Decimal, DecimalException, localcontext

from tui_tree.errors import UserError

DEEPEST = 20
DIGITS = 12
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
"""With commas that may part the thousands."""
_SIGNS = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "₂": "2", "²": "^2", "**": "^"}
_TOKEN = re.compile(r"log2|log10|ln|log|[0-9.,]+(?:e[-+]?[0-9]{1,2})?|\S")
_NUMBER = re.compile(r"([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]+)?")
_LOGARITHMS: dict[str, Callable[[Decimal], Decimal]] = {
    "log2": lambda number: number.ln() / Decimal(2).ln(),
    "log10": Decimal.log10,
    "ln": Decimal.ln,
}


def is_like_sum(text: str) -> bool:
    return bool(re.search(r"[-+*/^(]|log|ln", _plain(text)))


def worked_out(text: str) -> str:
    """The sum's value, as it would be typed."""
    try:
        with localcontext(Context(prec=2 * DIGITS, Emin=-70, Emax=70)):
            value = _Parser(_TOKEN.findall(_plain(text))).whole()
    except DecimalException:
        value = Decimal("NaN")
    if not value.is_finite():
        raise UserError("That sum has no value: it divides by 0, takes log 0 or is too large.")
    return f"{Context(prec=DIGITS).plus(value):g}"


def _plain(text: str) -> str:
    text = re.sub(r"bits?$", "", text.casefold().strip())
    for sign, plain in _SIGNS.items():
        text = text.replace(sign, plain)
    return text


class _Parser:
    """A method for each level of precedence, from the loosest."""

    def __init__(self, tokens: list[str]) -> None:
        self.rest, self.depth = tokens[::-1], 0

    @property
    def next(self) -> str:
        return self.rest[-1] if self.rest else ""

    def take(self, *tokens: str) -> str:
        return self.rest.pop() if self.next in tokens else ""

    def unexpected(self) -> UserError:
        if self.next == "log":
            return UserError("Say which logarithm: log2, ln or log10.")
        problem = f"has '{self.next}' where it can't" if self.rest else "isn't finished"
        return UserError(f"That sum {problem}. Type one such as 0.811 - 2/4 * log2(3).")

    def whole(self) -> Decimal:
        value = self.sum()
        if self.rest:
            raise self.unexpected()
        return value

    def sum(self) -> Decimal:
        value = self.product()
        while sign := self.take("+", "-"):
            value += self.product() if sign == "+" else -self.product()
        return value

    def product(self) -> Decimal:
        """Before a bracket or a logarithm, the sign for times may be left out."""
        value = self.signed()
        while (sign := self.take("*", "x", "/")) or self.next in ("(", *_LOGARITHMS):
            value = value / self.signed() if sign == "/" else value * self.signed()
        return value

    def signed(self) -> Decimal:
        self.depth += 1
        if self.depth > DEEPEST:
            raise UserError("That sum is nested too deeply.")
        if sign := self.take("+", "-"):
            value = self.signed() if sign == "+" else -self.signed()
        else:
            value = self.single()
            value = value ** self.signed() if self.take("^") else value
        self.depth -= 1
        return value

    def single(self) -> Decimal:
        name = self.take(*_LOGARITHMS)
        if self.take("("):
            value = self.sum()
            if not self.take(")"):
                raise self.unexpected()
            return _LOGARITHMS[name](value) if name else value
        if name:
            raise UserError(f"A logarithm needs brackets, as in {name}(9/14).")
        if GROUPED.fullmatch(self.next):
            raise UserError(
                f"In a sum, write {self.next} without its comma, which has two meanings."
            )
        if not _NUMBER.fullmatch(self.next):
            raise self.unexpected()
        return Decimal(self.rest.pop().replace(",", "."))
