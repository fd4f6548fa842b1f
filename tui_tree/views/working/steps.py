"""The working as a table and equations, in a notation that is plain text or LaTeX."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from tui_tree.describing.digits import (
    Digits,
    fewest_digits,
    for_share,
    least_places,
    quotient,
    rounded,
    written,
)
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import leaf_errors
from tui_tree.engine.impurity import TERMS
from tui_tree.engine.settings import Criterion
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.text import counted
from tui_tree.views.working.arithmetic import Working

MOST_BRANCHES = 50
MOST_TERMS = 30
"""Past these, the smallest are added into one figure."""
BEFORE, KNOWN = "before the split", "with a value"
ROUNDED = "Figures are rounded, each line to the fewest digits with which it comes out."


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


_RULES = {
    "entropy": "Add up −p log₂ p for each class's probability p. An absent class adds 0.",
    "Gini": "Add up p × (1 − p) for each class's probability p.",
    "error": "Take the commonest class's probability from 1.",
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
        self._least = least_places(working.impurity, working.known_gain)
        # The table, the impurity after and the gain pass figures on, so they share their digits.
        self._digits = digits = fewest_digits(self._least, self._gain_comes_out)
        self.rows = [
            Row(
                KNOWN if trial.gaps else BEFORE,
                self.parent,
                written(digits.operand(working.impurity)),
            )
        ] + [
            Row(
                label(trial.split.branches[index]),
                trial.branches[index],
                written(digits.operand(working.impurities.item(index))),
            )
            for index in self.shown
        ]
        self.classes = (
            [] if self.parent.counts is None else self.parent.counts.nonzero()[0].tolist()
        )

    def _gain_comes_out(self, digits: Digits) -> bool:
        working = self.working
        after = self._weighted_sum(working.impurities, digits)
        gain = digits.operand(working.impurity) - digits.operand(working.remaining)
        return digits.gives(after, working.remaining) and digits.gives(gain, working.known_gain)

    def _figure(self, figure: Decimal) -> str:
        return self.notation.number(written(figure))

    def _over(self, top: Decimal, bottom: Decimal) -> str:
        return self.notation.fraction.format(self._figure(top), self._figure(bottom))

    def fraction(self, part: float, whole: float) -> str:
        return self.probability(part, whole)[0]

    def probability(self, part: float, whole: float) -> tuple[str, str]:
        """A share of some rows as a fraction, and as a decimal."""
        digits = fewest_digits(
            3, lambda d: d.gives(d.size(part) / d.size(whole), part / whole), is_sum=False
        )
        return self._over(digits.size(part), digits.size(whole)), self._figure(
            digits.result(part / whole)
        )

    def unlisted(self) -> list[str]:
        """The rows that are in no line of the table."""
        hidden = counted(self.divided - sum(row.summary.size for row in self.rows[1:]), "row")
        gaps = self.working.trial.gaps
        possible = {
            f"and {hidden} in {counted(self.hidden, 'more branch', 'more branches')}": self.hidden,
            f"and {counted(self.working.stopped, 'row')} with no branch": self.working.stopped,
            f"and {counted(gaps, 'row')} with no value, to go down every branch": gaps,
        }
        return [text for text, applies in possible.items() if applies]

    def result(self) -> list[Equation]:
        """From the table to the score."""
        working, notation, digits = self.working, self.notation, self._digits
        before, after = map(digits.operand, (working.impurity, working.remaining))
        difference = f"{self._figure(before)} {notation.minus} {self._figure(after)}"
        words = f"{notation.words.format('before')} {notation.minus} "
        words += notation.words.format("after")
        weighted = self._weighted(working.impurities, working.remaining, digits)
        gaps, gained = working.trial.gaps, self._figure(digits.result(working.known_gain))
        equations = [
            Equation(f"{self.measure} after", weighted),
            Equation("gain where known" if gaps else "gain", [words, difference, gained]),
            *([Equation("gain", self._scaled())] if gaps else []),
        ]
        if working.criterion is Criterion.GAIN_RATIO:
            sizes = np.array([*(branch.size for branch in working.trial.branches), gaps])
            information = working.split_information
            gain, bits, score = quotient(working.gain, information, working.score, digits.places)
            ratio = [self._over(gain, bits)] if information else []
            equations += [
                Equation("split information", self._sum(sizes, information)),
                Equation("gain ratio", [*ratio, self._figure(score)]),
            ]
        return equations

    def _scaled(self) -> list[str]:
        """The gain among the rows with a value, times their share."""
        working, known = self.working, self.parent.size
        whole = known + working.trial.gaps
        digits = for_share(known, whole, working.known_gain, self._digits.places)
        over, gain = self._over(digits.size(known), digits.size(whole)), working.known_gain
        product = f"{over}~{self.notation.times}~{self._figure(digits.operand(gain))}"
        return [product, self._figure(digits.result(working.gain))]

    def sections(self) -> list[Section]:
        gaps = [self._gaps()] if self.working.trial.gaps else []
        # The mean divergence is the gain only if every row has a branch.
        return [*gaps, self.term_by_term(), *([] if self.working.stopped else [self._divergence()])]

    def _gaps(self) -> Section:
        trial, times = self.working.trial, self.notation.times

        def rows(own: float, result: float) -> list[str]:
            def comes_out(d: Digits) -> bool:
                part = d.size(own) / d.size(self.divided) * d.size(trial.gaps)
                return d.gives(d.size(own) + part, result)

            digits = fewest_digits(3, comes_out, is_sum=False)
            size, gaps = (self._figure(digits.size(each)) for each in (own, trial.gaps))
            over = self._over(digits.size(own), digits.size(self.divided))
            return [f"{size} + {over}~{times}~{gaps}", self._figure(digits.result(result))]

        equations = [
            Equation(row.name, rows(row.summary.size, trial.children[index].size))
            for index, row in zip(self.shown, self.rows[1:], strict=True)
        ]
        note = "Each branch gets its own rows, and its share of each row with no value."
        return Section("Where the gaps go", note, equations)

    def term_by_term(self) -> Section:
        impurities = [self.working.impurity, *self.working.impurities[self.shown].tolist()]
        equations = []
        for row, impurity in zip(self.rows, impurities, strict=True):
            counts = row.summary.counts
            of_classes = self._error if self.working.criterion is Criterion.ERROR else self._sum
            stages = self._variance(row.summary) if counts is None else of_classes(counts, impurity)
            equations.append(Equation(row.name, stages))
        return Section(f"Each {self.measure}, term by term", _RULES[self.measure], equations)

    def _error(self, counts: Floats, error: float) -> list[str]:
        most, whole = float(counts.max()), float(counts.sum())
        digits = fewest_digits(
            self._least, lambda d: d.gives(1 - d.size(most) / d.size(whole), error), is_sum=False
        )
        over = self._over(digits.size(most), digits.size(whole))
        return [f"1~{self.notation.minus}~{over}", self._figure(digits.result(error))]

    def _variance(self, node: Summary) -> list[str]:
        squares = leaf_errors(node)
        digits = fewest_digits(
            self._least,
            lambda d: d.gives(d.operand(squares) / d.size(node.size), node.variance),
            is_sum=False,
        )
        over = self._over(digits.operand(squares), digits.size(node.size))
        return [over, self._figure(digits.result(node.variance))]

    def _divergence(self) -> Section:
        working, values = self.working, self.working.divergences
        total = float(working.shares @ values)
        digits = fewest_digits(self._least, lambda d: d.gives(self._weighted_sum(values, d), total))
        written_out = self._kullback_leibler if self.tree.classes else self._shift
        places = digits.places + digits.extra
        equations = [
            Equation(row.name, written_out(row.summary, values.item(index), places))
            for index, row in zip(self.shown, self.rows[1:], strict=True)
        ]
        weighted = self._weighted(values, total, digits)
        where = " where known" if working.trial.gaps else ""
        if not self.tree.classes:
            note = "The gain is also the mean squared distance that the split moves the mean."
            equations.append(Equation("gain" + where, weighted))
            return Section("The gain as the spread of the means", note, equations)
        equations.append(Equation("information gain" + where, weighted))
        note = (
            "A branch's Kullback-Leibler divergence says how far its probabilities p have moved "
            "from those before the split, q: add up p log₂(p/q). Weighted by size, their mean is "
            "the information gain."
        )
        return Section("The gain as a divergence", note, equations)

    def _shift(self, node: Summary, squared: float, places: int) -> list[str]:
        """The squared distance from the parent's mean to a branch's."""
        least = least_places(math.sqrt(self.working.impurity))

        def means(digits: Digits) -> list[Decimal]:
            return [rounded(each.mean, least + digits.extra) for each in (node, self.parent)]

        digits = fewest_digits(
            places, lambda d: d.gives((means(d)[0] - means(d)[1]) ** 2, squared), is_sum=False
        )
        texts = map(self._figure, means(digits))
        signed = (f"({text})" if text.startswith("-") else text for text in texts)
        square = self.notation.square.format(f"~{self.notation.minus}~".join(signed))
        return [square, self._figure(digits.result(squared))]

    def _kullback_leibler(self, node: Summary, divergence: float, places: int) -> list[str]:
        inside, before = node.probabilities(), self.parent.probabilities()
        listed = largest(inside, MOST_TERMS)
        others = np.setdiff1d(inside.nonzero()[0], listed)
        rest = float(inside[others] @ np.log2(inside[others] / before[others]))

        def pairs(digits: Digits) -> list[tuple[Decimal, Decimal]]:
            return [(digits.share(inside.item(at)), digits.share(before.item(at))) for at in listed]

        def comes_out(digits: Digits) -> bool:
            terms = (float(p) * math.log2(p / q) for p, q in pairs(digits))
            return digits.gives(Decimal(sum(terms)) + digits.operand(rest), divergence)

        digits = fewest_digits(places, comes_out, is_sum=False)
        log = self.notation.log.format
        terms = [f"{self._figure(p)}~{log(self._over(p, q))}" for p, q in pairs(digits)]
        if len(others):
            terms.append(self._from_the_rest(digits.operand(rest)))
        return [" + ".join(terms), self._figure(digits.result(divergence))]

    def _entropy_term(self, p: str, is_first: bool) -> str:
        return f"{self.notation.minus}{'' if is_first else '~'}{p}~{self.notation.log.format(p)}"

    def _gini_term(self, p: str, is_first: bool) -> str:
        notation = self.notation
        return f"{'' if is_first else '+~'}{p}~{notation.times}~(1~{notation.minus}~{p})"

    def _from_the_rest(self, figure: Decimal) -> str:
        text = f"({self._figure(figure)})" if figure < 0 else self._figure(figure)
        return f"{text}~{self.notation.words.format('from the rest')}"

    def _sum(self, sizes: Floats, total: float) -> list[str]:
        """An impurity's term for each size above zero, then the terms' values, then their total."""
        listed, whole = largest(sizes, MOST_TERMS), float(sizes.sum())
        rest = int(np.count_nonzero(sizes)) - len(listed)
        term_of = TERMS[self.working.criterion]
        others = float(term_of(np.delete(sizes, listed) / whole).sum())

        def figures(digits: Digits) -> list[Decimal]:
            shares = [float(digits.size(sizes.item(at)) / digits.size(whole)) for at in listed]
            values = term_of(np.array(shares)).tolist()
            return [digits.operand(value) for value in ([*values, others] if rest else values)]

        digits = fewest_digits(self._least, lambda d: d.gives(sum(figures(d), Decimal()), total))
        term = self._gini_term if self.working.criterion is Criterion.GINI else self._entropy_term
        terms = " ".join(
            term(self._over(digits.size(sizes.item(at)), digits.size(whole)), at == listed[0])
            for at in listed
        )
        if rest:
            terms += " + " + self.notation.words.format(f"{rest:,}~more")
        added = [" + ".join(map(self._figure, figures(digits)))] if len(listed) > 1 else []
        return [terms, *added, self._figure(digits.result(total))]

    def _weighted_terms(self, values: Floats, digits: Digits) -> list[tuple[Decimal, Decimal]]:
        """Each listed branch's rows and value, as printed."""
        branches = self.working.trial.branches
        return [
            (digits.size(branches[at].size), digits.operand(values.item(at))) for at in self.shown
        ]

    def _weighted_rest(self, values: Floats, digits: Digits) -> Decimal:
        return digits.operand(float(np.delete(self.working.shares * values, self.shown).sum()))

    def _weighted_sum(self, values: Floats, digits: Digits) -> Decimal:
        """What a reader gets from the printed terms."""
        products = (rows * value for rows, value in self._weighted_terms(values, digits))
        listed = sum(products, Decimal()) / (digits.size(self.divided) or 1)
        return listed + self._weighted_rest(values, digits)

    def _weighted(self, values: Floats, total: float, digits: Digits) -> list[str]:
        """Each branch's value times its share of the rows, then their total."""
        whole, times = digits.size(self.divided), self.notation.times
        terms = [
            f"{self._over(rows, whole)}~{times}~{self._figure(value)}"
            for rows, value in self._weighted_terms(values, digits)
        ]
        if self.hidden:
            terms.append(self._from_the_rest(self._weighted_rest(values, digits)))
        return [" + ".join(terms), self._figure(digits.result(total))]
