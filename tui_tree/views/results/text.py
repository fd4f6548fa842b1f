"""How well a tree does, as lines and as JSON."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from tui_tree.describing.prediction import prediction
from tui_tree.drawing.lines import Line, Span, clipped, columns, line_width
from tui_tree.engine.algorithms.auto import unchosen
from tui_tree.engine.evaluate import Evaluation
from tui_tree.engine.settings import Algorithm, Pruning, Settings
from tui_tree.engine.tree import Tree
from tui_tree.text import NONE, count, leaves_text, percent, plain_count, short_number

TRAINING, HELD_OUT, TEST_FILE = "training rows", "held-out rows", "the test file"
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
        "classes": list(classes),
        "confusion": [list(map(plain_count, row)) for row in evaluation.confusion.tolist()],
        "precision": {name: evaluation.precision(i) for i, name in enumerate(classes)},
        "recall": {name: evaluation.recall(i) for i, name in enumerate(classes)},
    }


def tree_size(tree: Tree) -> str:
    return f"{leaves_text(len(tree.leaves))}, depth {max(tree.depths)}"


def score_lines(tree: Tree, results: Mapping[str, Evaluation]) -> list[Line]:
    """A line for each set of rows, beside what the root alone would score."""
    guess = clipped(prediction(tree, tree.estimate(0)), NAME_WIDTH)
    figures: dict[str, Callable[[Evaluation], str]]
    if tree.classes:
        figures = {
            "accuracy": lambda each: percent(each.accuracy, 1),
            f"baseline (always {guess})": lambda each: percent(each.baseline_accuracy, 1),
        }
    else:
        figures = {
            "RMSE": lambda each: short_number(each.rmse),
            "R²": lambda each: NONE if each.r_squared is None else short_number(each.r_squared),
            f"baseline RMSE (always {guess})": lambda each: short_number(each.baseline_rmse),
        }
    rows = [[(text, "dim") for text in ("on", "rows", *figures)]]
    for name, each in results.items():
        first, *others = (figure(each) for figure in figures.values())
        main = (first, "" if name in (TRAINING, SEEN) else "bold")
        rows.append([(name, ""), (count(each.size), ""), main, *((text, "") for text in others)])
    return columns(rows, right=range(1, len(rows[0])))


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


def method_text(settings: Settings) -> str:
    """Without what auto chose, which it chooses afresh each time."""
    settings, is_auto = unchosen(settings), settings.algorithm is Algorithm.AUTO
    limits = {
        f"{settings.splits} splits": "splits" in settings.given,
        f"max depth {settings.max_depth}": settings.max_depth is not None,
        f"min leaf {count(settings.min_leaf)}": settings.min_leaf,
        f"min gain {settings.min_gain:g}": settings.min_gain,
        f"max leaves {settings.max_leaves}": settings.max_leaves,
        f"shrinkage {count(settings.shrinkage)}": settings.shrinkage,
        "unpruned" if settings.prune is Pruning.NONE else f"{settings.prune} pruning": (
            not is_auto or "prune" in settings.given
        ),
    }
    how = ", ".join([settings.criterion, *(text for text, applies in limits.items() if applies)])
    return f"{settings.algorithm} ({how})"


def folds_text(tree: Tree, settings: Settings, folds: Sequence[Evaluation]) -> str:
    """What was cross-validated: the way of growing, and not this very tree."""
    if not folds:
        return "There are too few rows to cross-validate."
    if tree.classes:
        scores = [fold.accuracy for fold in folds]
        varied = f"{statistics.pstdev(scores) * 100:.1f} points"
    else:
        varied = short_number(statistics.pstdev([fold.rmse for fold in folds]))
    by_hand = " Your own splits are left out, as you chose them with every fold in sight."
    return (
        f"Cross-validation tests the method, not this tree: {method_text(settings)} was grown "
        f"afresh for each of {len(folds)} folds of the training rows. "
        f"The folds vary by ± {varied}.{by_hand if tree.has_splits_by_hand else ''}"
    )


def results_lines(
    tree: Tree, results: Mapping[str, Evaluation], detailed: str, classes: Sequence[str], width: int
) -> list[Line]:
    """All the scores, and then the classes of the `detailed` result."""
    lines = score_lines(tree, results)
    if by_class := class_lines(classes, results[detailed], width):
        lines += [[], [(f"By class, on {detailed}", "heading")], *by_class]
    return lines
