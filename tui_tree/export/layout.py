"""Where a tree's boxes stand across the page, so that subtrees tuck in beside one another."""

from dataclasses import dataclass

from tui_tree.engine.tree import Tree


@dataclass(slots=True)
class _Edge:
    """One side of a subtree at each level, deepest first. Moving it changes only `shift`."""

    levels: list[float]
    shift: float = 0.0

    def over(self, other: "_Edge") -> "_Edge":
        """This edge as far as it goes, and the other below that."""
        if len(self.levels) >= len(other.levels):
            return self
        other.levels[-len(self.levels) :] = [at + self.shift - other.shift for at in self.levels]
        return other


def middles(tree: Tree, breadths: list[float], gap: float) -> list[float]:
    """Each box's middle, from 0 at the first edge. A parent is centred on its children."""
    from_parent = [0.0] * len(breadths)
    outlines: dict[int, tuple[_Edge, _Edge]] = {}
    for number, children in reversed(list(enumerate(tree.children))):
        near, far = outlines.pop(children[0]) if children else (_Edge([]), _Edge([]))
        for child in children[1:]:
            its_near, its_far = outlines.pop(child)
            facing = zip(reversed(far.levels), reversed(its_near.levels), strict=False)
            # Cousins stand further apart than siblings.
            overlap = max(a - b + gap * (2 if down else 1) for down, (a, b) in enumerate(facing))
            from_parent[child] = overlap + far.shift - its_near.shift
            its_near.shift += from_parent[child]
            its_far.shift += from_parent[child]
            near, far = near.over(its_near), its_far.over(far)
        centre = from_parent[children[-1]] / 2 if children else 0.0
        for child in children:
            from_parent[child] -= centre
        for edge, side in ((near, -0.5), (far, 0.5)):
            edge.shift -= centre
            edge.levels.append(side * breadths[number] - edge.shift)
        outlines[number] = near, far
    places = [-min(near.levels) - near.shift]
    for parent, offset in zip(tree.parents[1:], from_parent[1:], strict=True):
        places.append(places[parent] + offset)
    return places
