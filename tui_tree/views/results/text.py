"""How well a tree does, as lines and as JSON."""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tui_tree.describing.chosen import method_text
from tui_tree.describing.prediction import typical
from tui_tree.drawing.lines import Line, Span, clipped, columns, line_width, wrapped
from tui_tree.engine.evaluate import LEAST_PROBABILITY, Evaluation
from tui_tree.engine.settings import Settings
from tui_tree.engine.tree import Tree
from tui_tree.text import NONE, count, leaves_text, percent, plain_count, short_number

TRAINING, HELD_OUT, TEST_FILE = "training rows", "held-out rows", "the test file"
VALIDATION = "validation rows"
"""They chose the cuts of reduced-error pruning, so they are no test."""
SEEN = "rows already seen"
"""Rows that were set apart, but had a part in the tree."""
SEEN_TEXT = "The tree has seen the rows that were set apart, or may have, so their figure flatters."
CROSS_VALIDATION = "cross-validation"
MOST_CLASSES_CROSSED = 20
"""With more classes than this, or too little room, only precision and recall are shown."""
NAME_WIDTH = 20


def evaluation_record(
    tree: Tree, evaluation: Evaluation, classes: Sequence[str] = ()
) -> dict[str, Any]:
    """`classes` are the tested data's, which may go on past the tree's."""
    record: dict[str, Any] = {
        "target": tree.target,
        "rows": plain_count(evaluation.size),
        "leaves": len(tree.leaves),
        "stopped_early": plain_count(evaluation.stopped_early),
    }
    if evaluation.confusion is None:
        return record | {
            "rmse": evaluation.rmse,
            "baseline_rmse": evaluation.baseline_rmse,
            "r_squared": evaluation.r_squared,
        }
    classes = classes or tree.classes
    return record | {
        "accuracy": evaluation.accuracy,
        "baseline_accuracy": evaluation.baseline_accuracy,
        **({} if tree.focus is None else {"auc": evaluation.auc, "focus": classes[tree.focus]}),
        "log_loss": evaluation.log_loss,
        "ruled_out": plain_count(evaluation.ruled_out),
        **(_payoff_record(tree, evaluation) if tree.policy.payoff else {}),
        "classes": list(classes),
        "confusion": [list(map(plain_count, row)) for row in evaluation.confusion.tolist()],
        "precision": {name: evaluation.precision(i) for i, name in enumerate(classes)},
        "recall": {name: evaluation.recall(i) for i, name in enumerate(classes)},
    }


def _payoff_record(tree: Tree, evaluation: Evaluation) -> dict[str, Any]:
    best, earned = evaluation.best_for_all
    return {
        "payoff": plain_count(evaluation.payoff),
        "baseline_payoff": plain_count(earned),
        "baseline_payoff_class": tree.classes[best],
    }


def tree_size(tree: Tree) -> str:
    return f"{leaves_text(len(tree.leaves))}, depth {max(tree.depths)}"


def amount(payoff: float) -> str:
    is_whole = abs(payoff) < 1e15 and abs(payoff - round(payoff)) < 1e-9
    return count(payoff) if is_whole else short_number(payoff)


def auc_text(auc: float | None) -> str:
    return NONE if auc is None else f"{auc:.3f}"


class Score(NamedTuple):
    """A column of the table of results."""

    heading: str
    narrow: tuple[str, str]
    """The heading on two lines."""
    cells: list[str]
    is_main: bool = False


def scores_and_payoffs(tree: Tree, found: Sequence[Evaluation]) -> tuple[list[Score], list[Score]]:
    sizes = Score("rows", ("", "rows"), [count(each.size) for each in found])
    scores = [sizes, *(_class_scores if tree.classes else _number_scores)(tree, found)]
    return scores, _payoff_scores(tree, found) if tree.policy.payoff else []


def score_lines(tree: Tree, results: Mapping[str, Evaluation], width: int) -> list[Line]:
    """A line for each set of rows, beside what one prediction for everyone would score."""
    scores, payoffs = scores_and_payoffs(tree, list(results.values()))

    def table(shown: Sequence[Score], is_narrow: bool) -> list[Line]:
        headings = [("", "on"), *(each.narrow for each in shown)]
        above = zip(*headings, strict=True) if is_narrow else [["on", *(c.heading for c in shown)]]
        rows = [[(text, "dim") for text in line] for line in above]
        for at, name in enumerate(results):
            main = "" if name in (TRAINING, VALIDATION, SEEN) else "bold"
            rows.append([(name, ""), *((c.cells[at], main if c.is_main else "") for c in shown)])
        return columns(rows, right=range(1, len(shown) + 1))

    for is_narrow in (False, True):
        if line_width((lines := table(scores + payoffs, is_narrow))[0]) <= width:
            return lines
    return [*table(scores, True), [], *table(payoffs, False)] if payoffs else lines


def _baseline(guess: str, cells: list[str], name: str = "baseline") -> Score:
    return Score(
        f"{name} (always {clipped(guess, NAME_WIDTH)})", ("always", clipped(guess, 10)), cells
    )


def _number_scores(tree: Tree, found: Sequence[Evaluation]) -> list[Score]:
    explained = [NONE if e.r_squared is None else short_number(e.r_squared) for e in found]
    baseline = [short_number(each.baseline_rmse) for each in found]
    return [
        Score("RMSE", ("", "RMSE"), [short_number(each.rmse) for each in found], True),
        Score("R²", ("", "R²"), explained),
        _baseline(typical(tree, tree.root.summary), baseline, "baseline RMSE"),
    ]


def _class_scores(tree: Tree, found: Sequence[Evaluation]) -> list[Score]:
    baseline = [percent(each.baseline_accuracy, 1) for each in found]
    scores = [
        Score("accuracy", ("", "accuracy"), [percent(e.accuracy, 1) for e in found], True),
        _baseline(typical(tree, tree.root.summary), baseline),
    ]
    if tree.focus is not None:
        of = clipped(tree.classes[tree.focus], 10)
        headings = (
            (f"AUC of {of}", ("AUC of", of)) if len(tree.classes) > 2 else ("AUC", ("", "AUC"))
        )
        scores.append(Score(*headings, [auc_text(each.auc) for each in found], True))
    return [*scores, Score("log loss", ("log", "loss"), [f"{e.log_loss:.3f}" for e in found])]


def _payoff_scores(tree: Tree, found: Sequence[Evaluation]) -> list[Score]:
    earned = Score("payoff", ("", "payoff"), [amount(each.payoff) for each in found], True)
    best = [(tree.classes[at], amount(value)) for at, value in (e.best_for_all for e in found)]
    if len({name for name, _ in best}) == 1:
        return [earned, _baseline(best[0][0], [value for _, value in best], "payoff")]
    cells = [f"{value} ({clipped(name, 10)})" for name, value in best]
    return [earned, Score("best for all", ("best", "for all"), cells)]


def failure_remarks(tree: Tree, results: Mapping[str, Evaluation]) -> list[str]:
    """A high accuracy can hide that a tree is no use on new rows."""
    name = next((each for each in (HELD_OUT, TEST_FILE) if each in results), None)
    if not name or not tree.root.split:
        return []
    figure, of_no_tree = (results[name].auc, 0.5) if tree.classes else (results[name].r_squared, 0)
    if figure is None or figure > of_no_tree:
        return []
    return [
        f"On {name}, this tree does no better than {'chance' if tree.classes else 'one mean'}. "
        "If the test is of a later time, leave out the columns that tell the date."
    ]


def score_remarks(tree: Tree, results: Mapping[str, Evaluation]) -> list[str]:
    """That a tree failed its test, why a log loss is so large, or why an AUC is missing."""
    remarks = failure_remarks(tree, results)
    ruled_out = [f"{count(e.ruled_out)} ({name})" for name, e in results.items() if e.ruled_out]
    if ruled_out:
        remarks.append(
            f"Rows whose class had a probability of 0: {', '.join(ruled_out)}. Each counts for a "
            f"log loss of {-math.log(LEAST_PROBABILITY):.0f}, in place of infinity. "
            "Shrinkage avoids this for the classes that the tree knows."
        )
    if tree.focus is not None and any(each.auc is None for each in results.values()):
        remarks.append(f"An AUC needs rows of '{tree.classes[tree.focus]}' beside other rows.")
    return remarks


def class_lines(classes: Sequence[str], evaluation: Evaluation, width: int) -> list[Line]:
    """The confusion matrix, with each class's recall and precision."""
    confusion = evaluation.confusion
    if confusion is None:
        return []
    sizes = confusion.sum(axis=1)
    present = np.flatnonzero(sizes + confusion.sum(axis=0)).tolist()

    def table(crossed: Sequence[int], name_width: int) -> list[Line]:
        heading: list[Span] = [("true ↓  predicted →" if crossed else "class", "dim")]
        heading += [(clipped(classes[index], name_width), f"class:{index}") for index in crossed]
        rows = [heading + [(text, "dim") for text in ("rows", "recall", "precision")]]
        for true in present:
            cells = [(count(confusion[true, at]), "bold" if at == true else "") for at in crossed]
            shares = (evaluation.recall(true), evaluation.precision(true))
            rows.append(
                [
                    (clipped(classes[true], NAME_WIDTH), f"class:{true}"),
                    *cells,
                    (count(sizes[true]), "dim"),
                    *((NONE if share is None else percent(share, 1), "") for share in shares),
                ]
            )
        return columns(rows, right=range(1, len(rows[0])))

    for name_width in (NAME_WIDTH, 10, 6, 4) if len(present) <= MOST_CLASSES_CROSSED else ():
        if line_width((lines := table(present, name_width))[0]) <= width:
            return lines
    return [*table((), 0), [("The confusion matrix is too wide to show here.", "dim")]]


def folds_text(
    tree: Tree, settings: Settings, folds: Sequence[Evaluation], sample: str = ""
) -> str:
    """What was cross-validated: the way of growing, and not this very tree."""
    if not folds:
        return "There are too few rows to cross-validate."
    if tree.classes:
        scores = [fold.accuracy for fold in folds]
        varied = f"{statistics.pstdev(scores) * 100:.1f} points"
    else:
        varied = short_number(statistics.pstdev([fold.rmse for fold in folds]))
    among = sample and f" in {sample}"
    by_hand = " Your own splits are left out, as you chose them with every fold in sight."
    return (
        f"Cross-validation tests the method, not this tree: {method_text(settings)} was grown "
        f"afresh for each of {len(folds)} folds of the training rows{among}. "
        f"The folds vary by ± {varied}.{by_hand if tree.has_splits_by_hand else ''}"
    )


def results_lines(
    tree: Tree, results: Mapping[str, Evaluation], detailed: str, classes: Sequence[str], width: int
) -> list[Line]:
    """All the scores, and then the classes of the `detailed` result."""
    lines = score_lines(tree, results, width)
    if by_class := class_lines(classes, results[detailed], width):
        lines += [[], [(f"By class, on {detailed}", "heading")], *by_class]
    for remark in score_remarks(tree, results):
        lines += [[], *wrapped(remark, min(width, 100), "dim")]
    return lines
