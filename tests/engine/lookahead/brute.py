"""Every tree of a depth, tried one by one on plain lists."""

from functools import cache
from itertools import combinations


def partitions(values, rows, is_binary):
    """Every way that one column can part some rows."""
    kinds = sorted({values[row] for row in rows}, key=lambda value: (value is None, value))
    present = [kind for kind in kinds if kind is not None]
    if not any(isinstance(kind, str) for kind in kinds):
        lefts = [present[:end] for end in range(1, len(present) + 1)]
        lefts += [[*left, None] for left in lefts]
    elif is_binary:
        lefts = [left for size in range(1, len(kinds)) for left in combinations(kinds, size)]
    else:
        yield [tuple(row for row in rows if values[row] == kind) for kind in kinds]
        return
    for left in lefts:
        yield [
            tuple(row for row in rows if (values[row] in left) == side) for side in (True, False)
        ]


def leaf_loss(rows, outcomes, weights, losses):
    if losses is None:
        mean = sum(weights[row] * outcomes[row] for row in rows) / sum(weights[r] for r in rows)
        return sum(weights[row] * (outcomes[row] - mean) ** 2 for row in rows)
    return min(
        sum(weights[row] * losses[outcomes[row]][guess] for row in rows)
        for guess in range(len(losses))
    )


def best(attributes, outcomes, weights, losses, depth, is_binary, min_leaf):
    """The least loss, and the fewest leaves that reach it."""

    @cache
    def solve(rows, depth):
        options = [(leaf_loss(rows, outcomes, weights, losses), 1)]
        for values in attributes.values() if depth else ():
            for parts in partitions(values, rows, is_binary):
                sizes = [sum(weights[row] for row in part) for part in parts]
                if len(parts) > 1 and all(parts) and min(sizes) >= min_leaf - 1e-9:
                    below = [solve(part, depth - 1) for part in parts]
                    options.append(tuple(map(sum, zip(*below, strict=True))))
        return min(options, key=lambda option: (round(option[0], 8), option[1]))

    return solve(tuple(row for row, weight in enumerate(weights) if weight), depth)
