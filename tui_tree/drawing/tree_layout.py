"""Where a tree's boxes stand across the page, so that subtrees tuck in beside one another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class _Side:
    """One side of a subtree at each level, deepest first. Moving it changes only `shift`."""

    levels: list[int]
    shift: int = 0

    def over(self, other: "_Side") -> "_Side":
        """This side as far as it goes, and the other below that."""
        if len(self.levels) >= len(other.levels):
            return self
        other.levels[-len(self.levels) :] = [at + self.shift - other.shift for at in self.levels]
        return other


def middles(
    children: Mapping[int, Sequence[int]], widths: Mapping[int, int], gap: int
) -> dict[int, int]:
    """Each box's middle, from 0 at the left edge. A box starts `width // 2` before its middle.

    `children` has the nodes to place, with parents first and node 0 at the top. A parent is
    centred on its children, and its own level is kept clear from the first of them to the last.
    """
    from_parent = dict.fromkeys(children, 0)
    outlines: dict[int, tuple[_Side, _Side]] = {}
    for number, below in reversed(list(children.items())):
        left, right = outlines.pop(below[0]) if below else (_Side([]), _Side([]))
        for child in below[1:]:
            its_left, its_right = outlines.pop(child)
            facing = zip(reversed(right.levels), reversed(its_left.levels), strict=False)
            # Cousins stand further apart than siblings.
            overlap = max(a - b + gap * (2 if down else 1) for down, (a, b) in enumerate(facing))
            from_parent[child] = overlap + right.shift - its_left.shift
            its_left.shift += from_parent[child]
            its_right.shift += from_parent[child]
            left, right = left.over(its_left), its_right.over(right)
        span = from_parent[below[-1]] if below else 0
        centre, start = span // 2, -(widths[number] // 2)
        for child in below:
            from_parent[child] -= centre
        ends = min(start, -centre), max(start + widths[number], span - centre + 1)
        for side, end in zip((left, right), ends, strict=True):
            side.shift -= centre
            side.levels.append(end - side.shift)
        outlines[number] = left, right
    places = {0: -min(left.levels) - left.shift}
    for number, below in children.items():
        for child in below:
            places[child] = places[number] + from_parent[child]
    return places
