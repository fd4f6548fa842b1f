"""The working as a table and equations, in a notation that is plain text or LaTeX."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.describing.prediction import prediction
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import leaf_errors
from tui_tree.engine.impurity import entropy_term
from tui_tree.engine.settings import Criterion
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.text import count, counted, short_number
from tui_tree.views.working.arithmetic import Working

MOST_BRANCHES = 50
MOST_TERMS = 30
"""Past these, the smallest are added into one figure."""
BEFORE = "before the split"
ROUNDED = "Figures are rounded only to print them, so a last digit may seem one out."


@dataclass(frozen=True)
class Notation:
    """Format strings. A tilde is a space at which no line breaks."""

    fraction: str
    times: str
    minus: str
    log: str
    square: str
    words: str
    number: Callable[[str], str]


@dataclass(frozen=True)
class Equation:
    name: str
    stages: list[str]
    """Each equals the next, and the last is the result."""


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    equations: list[Equation]


@dataclass(frozen=True)
class Row:
    name: str
    summary: Summary
    impurity: str


_EQUIVALENTS = {
    "bits": ("bits", "textbooks, Weka, scikit-learn's entropy"),
    "nats": ("nats", "bits × ln 2; mutual_info_score"),
    "gain_ratio": ("gain ratio", "bits / entropy of the branch sizes; C4.5"),
    "gini": ("Gini gain", "CART, scikit-learn's default"),
    "rpart_improve": ("rpart's improve", "rows × nats, with split = 'information'"),
    "rpart_improve_gini": ("rpart's improve", "rows × Gini gain, its default"),
}
_NUMERIC_EQUIVALENTS = {
    "variance": ("variance", "scikit-learn's fall in squared_error"),
    "sum_of_squares": ("sum of squares", "rows × gain; the fall in deviance"),
    "rpart_improve": ("rpart's improve", "gain / variance before, which is R²"),
    "standard_deviation": ("standard deviation", "its fall, by which M5 ranks"),
}
_RULES = {
    "entropy": "Add up −p log₂ p for each class's probability p. An absent class adds 0.",
    "Gini": "Add up p × (1 − p) for each class's probability p.",
    "variance": "Add up each row's squared distance from the mean, and divide by the number of "
    "rows. (A sample variance would divide by one fewer.)",
}


def largest(sizes: Floats, most: int) -> list[int]:
    """The places of the largest sizes above zero, in their own order."""
    top = np.argsort(-sizes, kind="stable")[:most]
    return sorted(top[sizes[top] > 0].tolist())


class Steps:
    def __init__(self, tree: Tree, working: Working, notation: Notation) -> None:
        self.tree, self.working, self.notation = tree, working, notation
        self.measure = IMPURITY_NAMES[working.criterion]
        trial = working.trial
        self.parent = trial.parent
        self.divided = trial.parent.size - working.stopped
        self.shown = largest(working.shares, MOST_BRANCHES)
        self.hidden = int(np.count_nonzero(working.shares)) - len(self.shown)
        # A small gain is the difference of two close figures, which then need more digits.
        smallness = max(working.impurity, 1) / working.gain if working.gain else 1
        self.decimals = min(max(math.ceil(math.log10(smallness)) + 1, 3), 12)
        self.rows = [Row(BEFORE, self.parent, short_number(working.impurity, self.decimals))] + [
            Row(
                label(trial.split.branches[index]),
                trial.branches[index],
                short_number(working.impurities.item(index), self.decimals),
            )
            for index in self.shown
        ]
        self.classes = (
            [] if self.parent.counts is None else self.parent.counts.nonzero()[0].tolist()
        )

    def figure(self, value: float) -> str:
        return self.notation.number(short_number(value, self.decimals))

    def fraction(self, part: float, whole: float) -> str:
        number = self.notation.number
        return self.notation.fraction.format(number(count(part)), number(count(whole)))

    def unlisted(self) -> list[str]:
        """The rows that are in no line of the table."""
        hidden = counted(self.divided - sum(row.summary.size for row in self.rows[1:]), "row")
        possible = {
            f"and {hidden} in {counted(self.hidden, 'more branch', 'more branches')}": self.hidden,
            f"and {counted(self.working.stopped, 'row')} with no branch": self.working.stopped,
        }
        return [text for text, applies in possible.items() if applies]

    def result(self) -> list[Equation]:
        """From the table to the score."""
        working, notation, figure = self.working, self.notation, self.figure
        difference = f"{figure(working.impurity)} {notation.minus} {figure(working.remaining)}"
        words = f"{notation.words.format('before')} {notation.minus} "
        words += notation.words.format("after")
        equations = [
            Equation(
                f"{self.measure} after", self._weighted(working.impurities, working.remaining)
            ),
            Equation("gain", [words, difference, figure(working.gain)]),
        ]
        if working.criterion is Criterion.GAIN_RATIO:
            sizes = np.array([branch.size for branch in working.trial.branches])
            information = working.split_information
            stages = self._sum(sizes, self._entropy_term, entropy_term(working.shares), information)
            ratio = notation.fraction.format(figure(working.gain), figure(information))
            equations += [
                Equation("split information", stages),
                Equation("gain ratio", ([ratio] if information else []) + [figure(working.score)]),
            ]
        return equations

    def sections(self) -> list[Section]:
        return [self._term_by_term(), self._divergence()]

    def equivalents(self) -> list[tuple[str, str, str]]:
        """Each measure's name, its value and who reports it."""
        names = _EQUIVALENTS if self.tree.classes else _NUMERIC_EQUIVALENTS
        return [
            (names[key][0], short_number(value, 6), names[key][1])
            for key, value in self.working.equivalents.items()
        ]

    def _term_by_term(self) -> Section:
        equations = []
        term = self._gini_term if self.working.criterion is Criterion.GINI else self._entropy_term
        for row in self.rows:
            node = row.summary
            if node.counts is None:
                squares, rows = (
                    self.figure(leaf_errors(node)),
                    self.notation.number(count(node.size)),
                )
                stages = [self.notation.fraction.format(squares, rows), self.figure(node.variance)]
            else:
                terms = self.working.terms(node)
                stages = self._sum(node.counts, term, terms, float(terms.sum()))
            equations.append(Equation(row.name, stages))
        return Section(f"Each {self.measure}, term by term", _RULES[self.measure], equations)

    def _divergence(self) -> Section:
        working, notation, parent = self.working, self.notation, self.parent
        equations = []
        for index, row in zip(self.shown, self.rows[1:], strict=True):
            node, result = row.summary, self.figure(working.divergences.item(index))
            if node.counts is None or parent.counts is None:
                means = (notation.number(prediction(self.tree, each)) for each in (node, parent))
                signed = (f"({mean})" if mean.startswith("-") else mean for mean in means)
                written = notation.square.format(f"~{notation.minus}~".join(signed))
            else:
                listed = largest(node.counts, MOST_TERMS)
                terms = [self._divergence_term(node, each) for each in listed]
                written = " + ".join(
                    terms + self._more(int(np.count_nonzero(node.counts)) - len(listed))
                )
            equations.append(Equation(row.name, [written, result]))
        if not self.tree.classes:
            equations.append(Equation("gain", self._weighted(working.divergences, working.gain)))
            note = "The gain is also the mean squared distance that the split moves the mean."
            return Section("The gain as the spread of the means", note, equations)
        bits = working.equivalents["bits"]
        equations.append(Equation("information gain", self._weighted(working.divergences, bits)))
        note = (
            "A branch's Kullback-Leibler divergence says how far its probabilities p have moved "
            "from those before the split, q: add up p log₂(p/q). Weighted by size, their mean is "
            "the information gain."
        )
        return Section("The gain as a divergence", note, equations)

    def _entropy_term(self, p: str, is_first: bool) -> str:
        return f"{self.notation.minus}{'' if is_first else '~'}{p}~{self.notation.log.format(p)}"

    def _gini_term(self, p: str, is_first: bool) -> str:
        notation = self.notation
        return f"{'' if is_first else '+~'}{p}~{notation.times}~(1~{notation.minus}~{p})"

    def _divergence_term(self, node: Summary, index: int) -> str:
        notation = self.notation
        p, q = (
            notation.number(short_number(each.probabilities().item(index)))
            for each in (node, self.parent)
        )
        return f"{p}~{notation.log.format(notation.fraction.format(p, q))}"

    def _more(self, number: int) -> list[str]:
        return [self.notation.words.format(f"{number:,}~more")] if number else []

    def _sum(
        self, sizes: Floats, term: Callable[[str, bool], str], values: Floats, total: float
    ) -> list[str]:
        """A term for each size above zero, then the terms' values, then their total."""
        listed, whole = largest(sizes, MOST_TERMS), float(sizes.sum())
        rest = int(np.count_nonzero(sizes)) - len(listed)
        terms = [term(self.fraction(sizes.item(at), whole), at == listed[0]) for at in listed]
        figures = values[listed].tolist()
        if rest:
            figures.append(total - values[listed].sum())
        added = [" + ".join(map(self.figure, figures))] if len(figures) > 1 else []
        return [" + ".join([" ".join(terms), *self._more(rest)]), *added, self.figure(total)]

    def _weighted(self, values: Floats, total: float) -> list[str]:
        """Each branch's value times its share of the rows, then their total."""
        branches: Sequence[Summary] = self.working.trial.branches
        terms = [
            f"{self.fraction(branches[at].size, self.divided)}~{self.notation.times}~"
            + self.figure(values.item(at))
            for at in self.shown
        ]
        if self.hidden:
            rest = np.delete(self.working.shares * values, self.shown).sum()
            terms.append(f"{self.figure(rest)}~{self.notation.words.format('from the rest')}")
        return [" + ".join(terms), self.figure(total)]
