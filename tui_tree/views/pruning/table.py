"""The sizes that pruning tries, as records, as a table and in words."""

from __future__ import annotations

from typing import Any

import numpy as np

from tui_tree.describing.chosen import algorithm_name
from tui_tree.describing.digits import least_places, rounded, written
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing.lines import Line, columns
from tui_tree.engine.algorithms.auto import as_textbook
from tui_tree.engine.learn import FOLDS
from tui_tree.engine.settings import Criterion, Pruning, Settings
from tui_tree.engine.sizes import SizeCurve
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import rule
from tui_tree.text import leaves_text, percent, short_number
from tui_tree.views.pruning.arithmetic import index_of
from tui_tree.workspace.state import Workspace

CV = "cross-validated"
RULE_WIDTH = 46


def measure_for(tree: Tree, is_brier: bool) -> str:
    """With stakes, sizes are judged by what a case loses beside a perfect prediction."""
    if tree.policy.has_stakes:
        return "lost payoff" if tree.policy.payoff else "cost"
    if is_brier:
        return "Brier score"
    return "error" if tree.classes else "RMSE"


def in_measure(curve: SizeCurve, errors: Floats) -> Floats:
    return errors if curve.path.tree.classes else np.sqrt(errors)


def margins(curve: SizeCurve) -> Floats | None:
    """What one standard error adds to the cross-validated figure."""
    if curve.standard_error is None:
        return None
    errors = curve.validation_error
    return in_measure(curve, errors + curve.standard_error) - in_measure(curve, errors)


def alpha_text(alpha: float) -> str:
    """To three significant digits. A split that saves nothing goes at the least alpha there is."""
    if 0 < alpha < 1e-290:
        return "≈0"
    return f"{alpha:,.0f}" if 1000 <= alpha < 1e7 else f"{alpha:.3g}".replace("e-0", "e-")


def cut_nodes(curve: SizeCurve) -> list[int]:
    """The node that each step of reduced-error cuts. Nothing stands for the whole tree's step."""
    gone_at = curve.path.gone_at
    steps, highest = np.unique(gone_at, return_index=True)
    return list(highest[np.isfinite(steps)].tolist())


def end_of_rule(tree: Tree, number: int) -> str:
    """Of a long way to a node, it is the last conditions that tell which node it is."""
    path = tree.path(number)
    for count in range(min(len(path), 4), 0, -1):
        text = ("… " if count < len(path) else "") + rule(path[-count:])
        if len(text) <= RULE_WIDTH or count == 1:
            return text
    return rule(path)


def sequence_name(settings: Settings, has_classes: bool) -> str:
    if settings.prune is Pruning.REDUCED_ERROR:
        return "reduced-error cuts, from the leaves up"
    if settings.criterion is Criterion.ERROR:
        return "weakest links by error, as in CART"
    unlike = ", not rpart's" if has_classes else ""
    return f"scikit-learn's sequence by {IMPURITY_NAMES[settings.criterion]}{unlike}"


def stand_in(settings: Settings) -> str:
    """The algorithm that the folds grow, where they are matched by size."""
    return algorithm_name(settings if settings.chosen else as_textbook(settings))


def sequence_text(curve: SizeCurve, settings: Settings) -> str:
    """Which trees were tried, and how they were judged."""
    if not curve.is_cross_validated:
        return (
            "From the leaves up, each step cuts a subtree that does no better than a leaf on the "
            "validation rows. They choose the cuts, so their figure is no test."
        )
    peers = "as in scikit-learn"
    if settings.criterion is Criterion.ERROR:
        peers = "as in CART"
    elif curve.path.tree.classes:
        peers += "; rpart goes by errors, and so tries other trees"
    matched = f"{stand_in(settings)} at each size" if curve.is_by_size else "each α"
    return (
        f"Each tree is the cheapest when a leaf costs α in {IMPURITY_NAMES[settings.criterion]}, "
        f"{peers}. {FOLDS} folds cross-validate {matched}, ± a standard error."
    )


def size_records(curve: SizeCurve, workspace: Workspace) -> list[dict[str, Any]]:
    """From the whole tree down."""
    tree, indexes = curve.path.tree, np.arange(len(curve.leaves))
    table: dict[str, Any] = {"leaves": curve.leaves.round().astype(int)}
    if curve.is_cross_validated:
        table["alpha"] = curve.path.alphas
    else:
        cuts = [None, *(rule(tree.path(number)) for number in cut_nodes(curve)[1:])]
        table = {"step": indexes, "cut": np.array(cuts, object), **table}
    table["training_error"] = in_measure(curve, curve.train_error)
    judge = "cv" if curve.is_cross_validated else "validation"
    table[f"{judge}_error"] = in_measure(curve, curve.validation_error)
    if curve.is_cross_validated:
        table["cv_se"] = margins(curve)
    if curve.test_error is not None:
        table[f"{workspace.test_word}_error"] = in_measure(curve, curve.test_error)
    table["best"] = indexes == curve.best
    if curve.is_cross_validated:
        table["one_se"] = indexes == curve.one_se
    table["in_use"] = indexes == index_of(curve, workspace.tree)
    rows = zip(*(cells.tolist() for cells in table.values()), strict=True)
    return [dict(zip(table, row, strict=True)) for row in rows]


def table_lines(curve: SizeCurve, records: list[dict[str, Any]]) -> list[Line]:
    measure = measure_for(curve.path.tree, curve.is_brier)
    marks = {"best": "best", "one_se": "1 SE", "in_use": "in use"}
    keys = [key for key in records[0] if key not in (*marks, "cut")]
    names = {"alpha": "α", "cv_error": CV, "cv_se": "± SE", "training_error": f"training {measure}"}

    def cell(key: str, value: float) -> str:
        if key in ("step", "leaves"):
            return f"{value:,}"
        if key == "alpha":
            return alpha_text(value)
        return percent(value, 1) if measure == "error" else short_number(value)

    rows = [[*(names.get(key, key.removesuffix("_error")) for key in keys), ""]]
    for record in records:
        marked = ", ".join(text for key, text in marks.items() if record.get(key))
        rows.append([*(cell(key, record[key]) for key in keys), marked])
    lines = columns([[(text, "") for text in row] for row in rows], right=range(len(keys)))
    if curve.is_cross_validated:
        return lines
    cuts = ["cuts at", *(record["cut"] or "" for record in records)]
    return [[*line, (f"  {cut}", "")] for line, cut in zip(lines, cuts, strict=True)]


def choice_text(curve: SizeCurve) -> str:
    """The working of the one-standard-error rule."""
    if (margin := margins(curve)) is None:
        return ""
    measure = measure_for(curve.path.tree, curve.is_brier)
    scale, unit = (100, "%") if measure == "error" else (1, "")
    errors = in_measure(curve, curve.validation_error) * scale
    best, more = errors.item(curve.best), margin.item(curve.best) * scale
    places = 2 if unit else least_places(best + more or 1.0, more)
    # The limit is the sum of the figures as printed.
    low, high, chosen = (rounded(each, places) for each in (best, more, errors.item(curve.one_se)))
    size, smallest = (leaves_text(round(curve.leaves[at])) for at in (curve.best, curve.one_se))
    return (
        f"cv takes the lowest {CV} {measure}: {written(low)}{unit}, with {size}. cv-1se takes the "
        f"smallest tree within {written(low)}{unit} + {written(high)}{unit} = "
        f"{written(low + high)}{unit}: {smallest}, at {written(chosen)}{unit}."
    )
