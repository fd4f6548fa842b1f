"""A tree as a program, in steps that both SQL and Python can take.

Both limit how deeply code may nest. So one branch of a split can go last with no block of its
own, after the others have been ruled out: a chain of any length then stays flat.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tui_tree.engine.conditions import AllOf, Between, Condition, Not, OneOf, Test, opposite
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Tree

READABLE_NESTING = 6
BLEND = -1


@dataclass(frozen=True, slots=True)
class Statement:
    """If the condition holds, give a node's answer or, with no answer, enter a block.

    A step with no condition gives its answer whatever holds, and ends its block. The answer BLEND
    is no one node's, but that of a row that goes down several branches.
    """

    level: int
    condition: Condition | None
    answer: int | None
    is_filled: bool = False
    """Earlier steps took the rows where the tested column is missing."""


@dataclass(frozen=True, slots=True)
class _Subtree:
    level: int
    number: int


def steps(tree: Tree, blends: bool = True) -> Iterator[Statement]:
    """Without `blends`, a row that would be spread gets the answer of the node where it would."""
    heights, nestings = _shapes(tree)
    waiting: list[Statement | _Subtree] = [_Subtree(0, 0)]
    while waiting:
        next_up = waiting.pop()
        if isinstance(next_up, Statement):
            yield next_up
        elif children := tree.children[next_up.number]:
            is_deep = next_up.level + heights[next_up.number] > READABLE_NESTING
            deepest = max(children, key=lambda child: (nestings[child], heights[child]))
            last = deepest if is_deep else None
            waiting += reversed(list(_split_steps(tree, next_up, last, blends)))
        else:
            yield Statement(next_up.level, None, next_up.number)


def _shapes(tree: Tree) -> tuple[list[int], list[int]]:
    """Each subtree's height, and the least nesting that it can be written with."""
    heights, nestings = [0] * len(tree.nodes), [0] * len(tree.nodes)
    for number, children in reversed(list(enumerate(tree.children))):
        if children:
            heights[number] = 1 + max(heights[child] for child in children)
            *_, second, first = sorted([0, *(nestings[child] for child in children)])
            nestings[number] = max(first, second + 1)
    return heights, nestings


def _split_steps(
    tree: Tree, here: _Subtree, last: int | None, blends: bool
) -> Iterator[Statement | _Subtree]:
    level, number, split = here.level, here.number, tree.nodes[here.number].split
    assert split is not None
    branches = dict(zip(tree.children[number], split.branches, strict=True))
    order = sorted(branches, key=lambda child: not _takes_missing(branches[child]))
    is_complete = covers_every_value(split)
    if is_complete and last is None:
        last = order[-1]
    first = branches[order[0]]
    spreads = blends and any(tree.nodes[number].shares)
    is_filled = spreads or (is_complete and isinstance(first, Test) and not first.or_missing)
    if is_filled:
        yield Statement(level, gap_in(split), BLEND if spreads else number)
    for child in order:
        if child != last:
            is_leaf = not tree.children[child]
            yield Statement(level, branches[child], child if is_leaf else None, is_filled)
            if not is_leaf:
                yield _Subtree(level + 1, child)
    if last is None:
        yield Statement(level, None, number)
        return
    if not is_complete:
        yield Statement(level, Not(branches[last]), number)
    yield _Subtree(level, last)


def gap_in(split: Split) -> Condition:
    return OneOf(split.column, (), or_missing=True)


def _takes_missing(condition: Condition) -> bool:
    return isinstance(condition, Test) and condition.or_missing


def covers_every_value(split: Split) -> bool:
    """Whether only a missing value could fail to meet a branch."""
    if len(split.branches) != 2:
        return False
    rest, second = opposite(split.branches[0]), split.branches[1]
    if isinstance(split.branches[0], Test) and isinstance(rest, Test) and rest.or_missing:
        return second in (rest, replace(rest, or_missing=False))
    return second == rest and isinstance(split.branches[0], Test) == isinstance(second, Test)


class Dialect(ABC):
    """Writes conditions in a language. Each negation is spelled out, with its missing values."""

    AND: str
    OR: str
    ALWAYS: str
    NEVER: str
    GAPS_FAIL_TESTS = False
    """`listed` and `within` are never true of a missing value, so they need no check before."""

    @abstractmethod
    def missing(self, column: str, is_missing: bool) -> str: ...

    @abstractmethod
    def listed(self, test: OneOf) -> list[str]:
        """What must all hold for a value that is not missing to meet the test."""

    @abstractmethod
    def within(self, test: Between) -> list[str]: ...

    def expression(self, condition: Condition, is_filled: bool = False) -> str:
        match condition:
            case AllOf(parts):
                return self.AND.join(f"({self.expression(part)})" for part in parts) or self.ALWAYS
            case Not(AllOf(parts)):
                either = (f"({self.expression(Not(part))})" for part in parts)
                return self.OR.join(either) or self.NEVER
            case Not(Between() as both) if len(bounds(both)) == 2:
                halves = (replace(both, high=math.inf), replace(both, low=-math.inf))
                return self.expression(Not(AllOf(halves)))
            case Not(part):
                return self.expression(opposite(part))
            case OneOf() | Between():
                return self._test(condition, is_filled)

    def _test(self, test: Test, is_filled: bool) -> str:
        if isinstance(test, OneOf) and not test.values:
            if test.negated == test.or_missing:
                return self.ALWAYS if test.negated else self.NEVER
            return self.missing(test.column, test.or_missing)
        parts = self.listed(test) if isinstance(test, OneOf) else self.within(test)
        if test.or_missing:
            return self.missing(test.column, True) + self.OR + self.AND.join(parts)
        is_named = isinstance(test, OneOf) and not test.negated and isinstance(test.values[0], str)
        if not (is_filled or is_named or (self.GAPS_FAIL_TESTS and parts)):
            parts.insert(0, self.missing(test.column, False))
        return self.AND.join(parts)


def bounds(test: Between) -> list[tuple[str, float]]:
    """A range as comparisons: each sign, and the bound on its right."""
    both = [
        (">=" if test.includes_low else ">", test.low),
        ("<=" if test.includes_high else "<", test.high),
    ]
    return [(sign, bound) for sign, bound in both if abs(bound) != math.inf]
