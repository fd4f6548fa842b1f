"""The prediction for a row that a gap sends down several branches.

Each estimate is a sum over the leaves, of the leaf's own times the part of the row that gets there.
"""

from collections.abc import Sequence

from tui_tree.engine.impurity import TIE
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.export.sql.case import Conditions
from tui_tree.export.sql.syntax import case
from tui_tree.export.steps import covers_every_value, gap_in

MOST_FACTORS, MOST_CLASSES, MOST_DEPTH = 20_000, 100, 200
ADDED_AT_ONCE = 150
"""SQLite limits how many terms may be added in a row."""
REMEDY = "Export it as Python, or grow it with --gaps branch."


class Blend:
    def __init__(self, tree: Tree, conditions: Conditions) -> None:
        self.tree, self.conditions, self.database = tree, conditions, conditions.database
        factors = sum(tree.depths) * max(len(tree.classes), 1)
        if (
            factors > MOST_FACTORS
            or len(tree.classes) > MOST_CLASSES
            or max(tree.depths) > MOST_DEPTH
        ):
            raise UserError(
                "For a row with a gap, SQL has to blend every leaf for every class, and this tree "
                f"is too large for that. {REMEDY}"
            )
        self._parts = self._ending_parts()

    def _number(self, value: float) -> str:
        return self.database.as_float(self.database.literal(value))

    def _ending_parts(self) -> dict[int, list[str]]:
        """For each node where some of a row can end, the factors that say how much."""
        tree, test = self.tree, self.conditions.expression
        reaching: dict[int, list[str]] = {0: []}
        parts = {}
        for number, node in enumerate(tree.nodes):
            above = reaching.pop(number)
            if not (split := node.split):
                parts[number] = above
                continue
            gap = test(gap_in(split)) if any(node.shares) else None
            for at, child in enumerate(tree.children[number]):
                spread = f"WHEN {gap} THEN {self._number(node.shares[at])} " if gap else ""
                reaching[child] = [
                    *above,
                    f"CASE {spread}WHEN {test(split.branches[at])} THEN 1 ELSE 0 END",
                ]
            if not (gap and covers_every_value(split)):
                onward = (
                    f"WHEN {each} THEN 0"
                    for each in filter(None, [gap, *map(test, split.branches)])
                )
                parts[number] = [*above, f"CASE {' '.join(onward)} ELSE 1 END"]
        return parts

    def estimate(self, index: int = 0) -> str:
        """A class's probability, or the mean."""
        values = ((self.tree.estimate(n).values.item(index), f) for n, f in self._parts.items())
        terms = [
            "\n  * ".join([self._number(value), *factors]) for value, factors in values if value
        ]
        starts = range(0, len(terms), ADDED_AT_ONCE)
        sums = ["(" + "\n+ ".join(terms[at : at + ADDED_AT_ONCE]) + ")" for at in starts]
        return "\n+ ".join(sums) or self._number(0)

    def by_class(self, results: Sequence[str] | None = None) -> str:
        """The result for the class that is predicted: by default, its probability."""
        database, count = self.database, len(self.tree.classes)
        shares = [database.member("shares", at) for at in range(count)]
        scores = [database.member("scores", at) for at in range(count)]
        least = f"{self._greatest(scores)} * {self._number(1 - TIE)}"
        *firsts, last = results or shares
        chosen = case(((f"{s} >= {least}", r) for s, r in zip(scores, firsts, strict=False)), last)
        scored = database.with_values("scores", self._scores(shares), chosen)
        return database.with_values("shares", list(map(self.estimate, range(count))), scored)

    def _greatest(self, values: Sequence[str]) -> str:
        return f"{self.database.GREATEST}({', '.join(values)})" if values[1:] else values[0]

    def _scores(self, shares: list[str]) -> list[str]:
        """Each class's probability, or less than 0 where a cutoff or the payoffs rule it out."""
        tree, policy = self.tree, self.tree.policy
        if policy.cutoff is not None and tree.shows_focus:
            focus, cutoff = shares[tree.focus or 0], self._number(policy.cutoff * (1 - TIE))
            allowed = [f"{focus} {'>=' if each == focus else '<'} {cutoff}" for each in shares]
        elif policy.payoff:
            payoffs = policy.payoffs(tree.classes)
            worth = [
                " + ".join(
                    f"{p} * {self._number(v)}" for p, v in zip(shares, each, strict=True) if v
                )
                or self._number(0)
                for each in payoffs.T.tolist()
            ]
            least = f"{self._greatest(worth)} - {self._number(TIE * float(abs(payoffs).max()))}"
            allowed = [f"{each} >= {least}" for each in worth]
        else:
            return shares
        return [
            f"CASE WHEN {test} THEN {p} ELSE -1 END"
            for test, p in zip(allowed, shares, strict=True)
        ]
