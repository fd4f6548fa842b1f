"""Choosing how many digits to print, so that the printed arithmetic comes out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import product

MOST_SIGNIFICANT = 12
"""A result's digits beyond these could be float64's own rounding."""
FLOAT_DIGITS = 15
MOST_MORE, MOST_EXTRA = 3, 14
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def rounded(value: float | Decimal, places: int) -> Decimal:
    # Adding to zero takes the sign off a zero.
    return _ROUNDING.plus(Decimal(value).quantize(Decimal(1).scaleb(-places), context=_ROUNDING))


def written(figure: Decimal) -> str:
    """With an exponent only where it would otherwise be padded with zeros."""
    is_whole_tens = int(figure.as_tuple().exponent) > 0
    if is_whole_tens or figure.adjusted() < -MOST_SIGNIFICANT:
        return f"{figure:e}".replace("e+", "e")
    return f"{figure:,f}"


def _magnitude(value: float) -> int:
    """The power of ten of a number's first digit."""
    return Decimal(value).adjusted()


def least_places(largest: float, smallest: float = 0.0) -> int:
    """Three decimals, or fewer for thousands, or as many as the smallest needs for two digits."""
    size = _magnitude(largest)
    usual = 5 - size if size >= 15 else min(max(5 - size, 0), 3)
    if size < -2:
        usual = 2 - size
    needed = 1 - _magnitude(smallest) if smallest else usual
    return max(usual, min(needed, MOST_SIGNIFICANT - size - 1))


@dataclass(frozen=True)
class Digits:
    """A result has `places` decimals, and the figures that it is made from have `extra` more."""

    places: int
    extra: int = 0

    def result(self, value: float | Decimal) -> Decimal:
        return rounded(value, self.places)

    def operand(self, value: float | Decimal) -> Decimal:
        return rounded(value, self.places + self.extra)

    def share(self, value: float) -> Decimal:
        """At least three significant digits, since it goes into a logarithm."""
        return rounded(value, 2 - min(_magnitude(value), -1) + self.extra)

    def size(self, value: float) -> Decimal:
        """A number of rows, which weights can make fractional."""
        # It multiplies figures of many whole digits, so it must lengthen faster than they do.
        places = max(2 - _magnitude(value), self.places, 1) + 3 * self.extra
        places = min(places, FLOAT_DIGITS - 1 - _magnitude(value))
        return Decimal(f"{rounded(value, places).normalize():f}")

    def gives(self, worked_out: Decimal, result: float) -> bool:
        """Whether arithmetic on the printed figures rounds to the printed result."""
        return self.result(worked_out) == self.result(result)


def fewest_digits(least: int, comes_out: Callable[[Digits], bool], is_sum: bool = True) -> Digits:
    """The first digits from `least` decimals up with which some arithmetic comes out.

    A sum is best checked with all its figures equally long. That can't always be had (thirds never
    add up so), and then, as for a product, only the figures that go in grow longer.
    """
    return next(filter(comes_out, _choices(least, is_sum)), Digits(least))


def for_gain(before: float, after: float, gain: float) -> Digits:
    """The digits with which `before − after = gain` comes out."""
    return fewest_digits(
        least_places(before, gain), lambda d: d.gives(d.operand(before) - d.operand(after), gain)
    )


def for_share(part: float, whole: float, value: float, least: int) -> Digits:
    """The digits with which `part / whole × value` comes out."""
    result = value * (part / whole)
    return fewest_digits(
        max(least, least_places(value, result)),
        lambda d: d.gives(d.size(part) / d.size(whole) * d.operand(value), result),
        is_sum=False,
    )


def _choices(least: int, is_sum: bool) -> Iterator[Digits]:
    if is_sum:
        yield from (Digits(least + more) for more in range(MOST_MORE + 1))
    yield from (Digits(least, extra) for extra in range(int(is_sum), MOST_MORE + 1))
    # A result that ends in a 5 lies on the edge between two roundings, so it needs that digit.
    for extra, more in product(range(MOST_EXTRA), (0, 1)):
        yield Digits(least + more, extra)


def quotient(
    top: float, bottom: float, result: float, least: int
) -> tuple[Decimal, Decimal, Decimal]:
    """The figures of `top / bottom = result`. The first two have at least `least` decimals."""
    places = least_places(1.0, result)

    def figures(digits: Digits) -> tuple[Decimal, Decimal, Decimal]:
        given = least + digits.extra
        return rounded(top, given), rounded(bottom, given), digits.result(result)

    def comes_out(digits: Digits) -> bool:
        above, below, _ = figures(digits)
        return bool(below) and digits.gives(above / below, result)

    return figures(fewest_digits(places, comes_out, is_sum=False))
