"""What to tell a user about how a column's numbers or dates were read. Each follows its name."""

from collections.abc import Iterator, Sequence

from tui_tree.reading.cell_parser import OTHER_ORDER
from tui_tree.reading.dates import ORDERS, Dates
from tui_tree.reading.numbers import Numbers, is_sign, reads_either_way
from tui_tree.reading.options import ColumnFormat


def on_numbers(found: Numbers, texts: Sequence[str], like: ColumnFormat | None) -> Iterator[str]:
    if found.doubtful:
        is_decimal = found.decimal in found.doubtful
        yield (
            f"has '{found.doubtful}', which was read with a "
            f"{'decimal mark' if is_decimal else 'thousands separator'}. "
            f"If that is wrong, use --decimal {',' if found.decimal == '.' else '.'}"
        )
    if found.other_mark:
        yield (
            f"has '{found.other_mark}', whose decimal mark is not the '{found.decimal}' of its "
            "other numbers. Check it, or state the mark with --decimal."
        )
    if like and found.decimal != like.decimal and any(map(reads_either_way, texts)):
        yield (
            f"was read with the decimal mark '{found.decimal}', unlike in training. "
            f"If that is wrong, use --decimal {like.decimal}"
        )
    if found.bare:
        yield (
            f"has '{found.unit}' beside some numbers but not beside '{found.bare}'. All were "
            "read as they stand, so check that they are on one scale."
        )
    elif found.unit and (found.unit != like.unit if like else not is_sign(found.unit)):
        yield (f"was read as numbers, without the '{found.unit}' beside them.")


def on_dates(found: Dates, trained: str | None, stated: str | None, is_new: bool) -> Iterator[str]:
    """`trained` and `stated` are the orders from training and from the user."""
    if found.order and (found.is_doubtful or (found.either_way and is_new and not trained)):
        yield (
            f"has dates such as '{found.either_way}' that fit both day first and month first. "
            f"They were read {ORDERS[found.order]}; if that is wrong, use --date-order "
            f"{OTHER_ORDER[found.order]}."
        )
    if trained and found.order not in (None, trained, stated):
        yield (
            f"was read {ORDERS[found.order or trained]}, unlike in training. "
            f"If that is wrong, use --date-order {trained}."
        )
    if found.other_order and found.order:
        yield (
            f"has '{found.other_order}', which can't be read {ORDERS[found.order]} like its "
            "other dates. Check it, or state the order with --date-order."
        )
