"""Judging an answer, and naming the slip that most likely led to a wrong one."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from tui_tree.classroom.mistakes import mistakes
from tui_tree.classroom.questions import Question, Topic, commonest
from tui_tree.classroom.sums import GROUPED, is_like_sum, worked_out
from tui_tree.describing.prediction import typical
from tui_tree.describing.reasons import score_name
from tui_tree.engine.impurity import impurity
from tui_tree.engine.settings import Criterion
from tui_tree.engine.splits import by_cuts
from tui_tree.engine.table import Kind as ColumnKind
from tui_tree.errors import UserError, match_name
from tui_tree.language.labels import quoted
from tui_tree.text import exact_date, exact_number, short_number
from tui_tree.workspace.node import Trial

_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})(e[-+]?\d{1,2})?", re.ASCII)


@dataclass(frozen=True)
class Judgement:
    is_right: bool
    remark: str = ""
    """The likely slip, or a word about a tie."""


def choices(question: Question) -> list[str]:
    """What may be picked; nothing if a number must be worked out."""
    tree = question.tree
    if question.topic is Topic.PREDICTION:
        leaves = [tree.nodes[leaf].summary for leaf in tree.leaves]
        if not tree.classes:
            return list(dict.fromkeys(typical(tree, leaf) for leaf in leaves))
        return list(tree.classes)
    is_choice = question.topic in (Topic.CUT, Topic.WINNER)
    return [choice_name(question, trial) for trial in question.trials if is_choice]


def choice_name(question: Question, trial: Trial) -> str:
    name, threshold = trial.split.columns[0], trial.split.threshold
    if question.topic is not Topic.CUT or threshold is None:
        return name
    is_date = question.view.dataset.table[name].kind is ColumnKind.DATE
    return exact_date(threshold) if is_date else exact_number(threshold)


def right_answers(question: Question) -> list[str]:
    """There are several if they tie."""
    if question.topic in (Topic.IMPURITY, Topic.GAIN):
        value = _true_value(question)
        is_small = question.criterion is Criterion.VARIANCE and value < 0.1
        return [f"{value:.3g}" if is_small else short_number(value)]
    if question.topic is not Topic.PREDICTION:
        return [choice_name(question, t) for t in question.trials if question.is_best(t)]
    tree = question.tree
    leaf = tree.nodes[question.leaf].summary
    return [tree.classes[code] for code in commonest(leaf)] or [typical(tree, leaf)]


def judge(question: Question, given: str) -> Judgement:
    """Text that is no answer at all is simply wrong; `understood` says why."""
    try:
        return understood(question, given)
    except UserError:
        return Judgement(False)


def as_answer(question: Question, typed: str) -> str:
    """What is recorded and judged: the text itself, or a sum's value. It may be no answer."""
    try:
        understood(question, typed)
    except UserError:
        if not (takes_sums(question) and is_like_sum(typed)):
            raise
        typed = worked_out(typed)
        understood(question, typed)
    return typed.strip()


def takes_sums(question: Question) -> bool:
    if question.topic is Topic.CUT:
        column = question.view.dataset.table[question.best.split.columns[0]]
        return column.kind is not ColumnKind.DATE
    if question.topic is Topic.PREDICTION:
        return not question.tree.classes
    return question.topic is not Topic.WINNER


def understood(question: Question, given: str) -> Judgement:
    """The verdict, or a UserError, which gives nothing away, if the text is no answer."""
    given = given.strip()
    if not given:
        how = "Pick an answer with ↑ and ↓" if choices(question) else "Type a number"
        raise UserError(f"{how}, or press Tab to be shown.")
    if question.topic in (Topic.IMPURITY, Topic.GAIN):
        return _judge_number(question, given)
    if question.topic is Topic.PREDICTION:
        return _judge_prediction(question, given)
    if question.topic is Topic.CUT:
        return _judge_split(question, _typed_cut(question, given))
    names = choices(question)
    return _judge_split(question, question.trials[names.index(_picked(given, names, "attribute"))])


def _picked(given: str, names: list[str], what: str) -> str:
    """A name, or enough of its start."""
    if given in names:
        return given
    begun = [name for name in names if name.casefold().startswith(given.casefold())]
    return begun[0] if len(begun) == 1 else match_name(given, names, what)


def numbers_in(given: str) -> list[Decimal]:
    """Each way to read a typed number or fraction: 1,250 could be either of two."""
    text = re.sub(r"\s|bits?$", "", given.casefold().replace("−", "-"))
    above, is_fraction, below = text.partition("/")
    readings = _decimals(above)
    if is_fraction:
        # A fraction is exact, so it gets every decimal and no allowance for rounding.
        quotients = (top / bottom for top in readings for bottom in _decimals(below) if bottom)
        readings = [Decimal(f"{quotient:.12e}") for quotient in quotients]
    if not readings:
        raise UserError(f"'{given}' isn't a number. Type one such as 0.75, 0,75 or 1 - 1/4.")
    return readings


def _decimals(text: str) -> list[Decimal]:
    texts = [text.replace(",", ".")] + ([text.replace(",", "")] if GROUPED.fullmatch(text) else [])
    return [Decimal(each) for each in texts if _NUMBER.fullmatch(each)]


def _true_value(question: Question) -> float:
    if question.topic is Topic.GAIN:
        return question.score_of(question.trials[0])
    return impurity(question.view.ranking.summary, question.criterion)


def _last_place(typed: Decimal) -> float:
    return 10.0 ** int(typed.as_tuple().exponent)


def _rounds_to(typed: Decimal, value: float) -> bool:
    return abs(float(typed) - value) <= _last_place(typed) * (0.5 + 1e-9)


def _is_rounding(typed: Decimal, value: float, has_units: bool) -> bool:
    """To two significant figures or, on a scale of bits or shares, two decimals."""
    has_decimals = not has_units and bool(typed) and _last_place(typed) < 0.05
    return (len(typed.as_tuple().digits) > 1 or has_decimals) and _rounds_to(typed, value)


def _is_near(typed: Decimal, value: float, has_units: bool) -> bool:
    """As near as working to two decimals, or to three figures, comes."""
    error = abs(float(typed) - value)
    if has_units:
        return error <= 0.005 * abs(value)
    allowed = 0.01 if _last_place(typed) > 0.005 else 0.006
    return error < max(min(allowed, 0.2 * abs(value)), 0.0015)


def _judge_number(question: Question, given: str) -> Judgement:
    value, has_units = _true_value(question), question.criterion is Criterion.VARIANCE
    typed = min(numbers_in(given), key=lambda number: abs(float(number) - value))
    if _is_rounding(typed, value, has_units):
        return Judgement(True)
    # The true value comes first, so it wins where a slip happens to give the same number.
    matches = [
        (round(abs(float(typed) - wrong) / (abs(value) or 1), 9), slip)
        for wrong, slip in [(value, ""), *mistakes(question)]
        if _is_rounding(typed, wrong, has_units) or _is_near(typed, wrong, has_units)
    ]
    if matches:
        slip = min(matches, key=lambda match: match[0])[1]
        return Judgement(not slip, slip)
    if typed and _rounds_to(typed, value):
        return Judgement(False, "That is rounded too far: give at least two figures.")
    return Judgement(False, "Check your steps against the working.")


def _typed_cut(question: Question, given: str) -> Trial:
    view = question.view
    column = view.dataset.table[question.best.split.columns[0]]
    text = given.rpartition("<=")[2].strip()
    if column.kind is ColumnKind.DATE:
        return view.typed(f"{quoted(column.name)} <= {text}")
    trials = [view.trial(by_cuts(column, [float(number)])) for number in numbers_in(text)]
    if not (inside := [t for t in trials if all(branch.size for branch in t.branches)]):
        raise UserError(f"A cut at {text} leaves every row on one side. Pick one with ↑ and ↓.")
    return max(inside, key=question.score_of)


def _judge_split(question: Question, trial: Trial) -> Judgement:
    best = question.best
    if question.is_best(trial):
        tied = right_answers(question)
        return Judgement(True, f"{' and '.join(tied)} tie." if tied[1:] else "")
    measure, name = score_name(question.criterion), choice_name(question, trial)
    scores = [short_number(question.score_of(each)) for each in (trial, best)]
    remark = f"The {measure} of {name} is {scores[0]}, against {scores[1]}."
    if question.topic is Topic.CUT and question.score_of(trial) > question.score_of(best):
        remark = f"A cut at {name} leaves too few rows in a branch."
    elif _unweighted(question, trial) < _unweighted(question, best):
        remark += " It looks better only if its branches aren't weighted by their sizes."
    elif question.score_of(trial) <= min(map(question.score_of, question.trials)):
        remark += " It leaves the most mixed branches, and the winner leaves the least."
    return Judgement(False, remark)


def _unweighted(question: Question, trial: Trial) -> float:
    return math.fsum(impurity(b, question.criterion) for b in trial.branches) / len(trial.branches)


def _judge_prediction(question: Question, given: str) -> Judgement:
    tree, right = question.tree, right_answers(question)
    if tree.classes:
        picked = _picked(given, choices(question), "class")
    else:
        typed = numbers_in(given)
        means = [tree.nodes[leaf].summary for leaf in tree.leaves]
        nearest, number = min(
            ((leaf, number) for leaf in means for number in typed),
            key=lambda pair: abs(float(pair[1]) - pair[0].mean),
        )
        is_close = _is_rounding(number, nearest.mean, True) or _is_near(number, nearest.mean, True)
        picked = typical(tree, nearest) if is_close and given not in right else given
    if picked in right:
        return Judgement(True, f"{' and '.join(right)} tie in that leaf." if right[1:] else "")
    if picked == typical(tree, tree.root.summary):
        slip = f"That is the {question.statistic} of all the rows"
        return Judgement(False, f"{slip}, but only those in the leaf count.")
    return Judgement(False)
