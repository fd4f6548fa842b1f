"""The report: the question, the answer in brief, the segments, the picture, and the evidence."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tui_tree import __version__
from tui_tree.describing.chosen import choices_text, method_text
from tui_tree.describing.prediction import typical
from tui_tree.describing.stakes import rule_text
from tui_tree.engine.evaluate import Evaluation, evaluate_counts
from tui_tree.engine.importance import importances
from tui_tree.engine.prune import cut_back
from tui_tree.errors import UserError
from tui_tree.export import svg
from tui_tree.model import Model
from tui_tree.text import count, counted, exact_number, percent, short_number
from tui_tree.views.curves.arithmetic import Curves
from tui_tree.views.curves.chart import CurveChart, Kind, kinds_for
from tui_tree.views.importance.text import MOST_PRINTED, importance_meaning
from tui_tree.views.report.markup import Markup, bar, facts, page, section, table, tag
from tui_tree.views.report.segments import segments_section
from tui_tree.views.results.text import (
    HELD_OUT,
    MOST_CLASSES_CROSSED,
    SEEN,
    SEEN_TEXT,
    TRAINING,
    amount,
    failure_remarks,
    score_remarks,
    scores_and_payoffs,
    tree_size,
)

MOST_DRAWN = 80
"""Nodes. Of a larger tree, the picture has only the top levels."""
NO_TEST = "No rows were held out to test this tree on. Figures on its training rows flatter it."
NO_FIGURES = (
    "The tree's file has no test figures, and those on its training rows flatter it. "
    "Open it in the explorer, and export this report from there."
)
READING = {
    Kind.ROC: "The more a curve bulges to the top left, the better the tree tells the class apart.",
    Kind.GAINS: "How much of the class is found by picking so many rows, the likeliest first.",
    Kind.PROFIT: "What is earned by picking so many rows, the likeliest first.",
}
FULL_SIZE = Markup('<input type="checkbox" id="whole"> <label for="whole">At full size</label>')


def write(model: Model) -> str:
    tree = model.tree
    results = {TRAINING: evaluate_counts(tree, tree)}
    if model.tested and model.tested.root.summary.size:
        results[SEEN if model.is_test_seen else HELD_OUT] = evaluate_counts(tree, model.tested)
    asked = tree.target if tree.focus is None else f"{tree.target} = {tree.classes[tree.focus]}"
    parts = [
        *_in_brief(model, results),
        segments_section(model, "seen" if model.is_test_seen else "held-out"),
        _picture(model),
        _evidence(model, results),
        section("How it was made", facts(_making(model))),
    ]
    return page(f"What predicts {asked}?", parts)


def _in_brief(model: Model, results: dict[str, Evaluation]) -> Iterator[Markup]:
    tree, root = model.tree, model.tree.root.summary
    if tree.focus is not None:
        usual = f"{percent(root.probabilities()[tree.focus], 1)} are {tree.classes[tree.focus]}"
    else:
        usual = f"the {'commonest class' if tree.classes else 'mean'} is {typical(tree, root)}"
    yield tag(
        "p",
        f"A decision tree sorted {counted(root.size, 'row')} of {model.source.name} into "
        f"{counted(len(tree.leaves), 'segment')}. Over all of them, {usual}. "
        + (rule_text(tree) if tree.classes else ""),
    )
    yield from (tag("p", line, kind="note") for line in model.shape_lines())
    name, last = list(results.items())[-1]
    if name == HELD_OUT:
        yield tag("p", f"It was then tested on {counted(last.size, 'row')} that had no part in it:")
    else:
        was_tested = model.settings.holds_out or model.test_file
        warning = SEEN_TEXT if name == SEEN else NO_FIGURES if was_tested else NO_TEST
        yield tag("p", warning, kind="warning")
    cards = (tag("div", tag("strong", figure), text) for figure, text in _headlines(model, last))
    yield tag("div", *cards, kind="headlines")
    yield from (tag("p", text, kind="warning") for text in failure_remarks(tree, results))


def _headlines(model: Model, result: Evaluation) -> Iterator[tuple[str, str]]:
    tree = model.tree
    usual = typical(tree, tree.root.summary)
    if result.confusion is None:
        baseline = short_number(result.baseline_rmse)
        text = f"is its typical error (RMSE), against {baseline} for always saying {usual}."
        yield short_number(result.rmse), text
        if result.r_squared is not None:
            yield (
                percent(max(result.r_squared, 0)),
                f"of the variance in {tree.target} is explained.",
            )
        return
    if tree.policy.payoff:
        best, earned = result.best_for_all
        text = f"is earned, against {amount(earned)} for predicting {tree.classes[best]} for all."
        yield amount(result.payoff), text
    elif not tree.policy.has_stakes:
        baseline = percent(result.baseline_accuracy, 1)
        text = f"are predicted rightly, against {baseline} for always saying {usual}."
        yield percent(result.accuracy, 1), text
    if tree.focus is not None and (recall := result.recall(tree.focus)) is not None:
        name, picked = tree.classes[tree.focus], result.confusion[:, tree.focus].sum() / result.size
        text = f"of the rows that are {name} are found, by picking {percent(picked)} of all rows."
        yield percent(recall), text
        if result.auc is not None:
            text = "is the chance that it ranks such a row above another (AUC). A coin gets 0.5."
            yield f"{result.auc:.2f}", text


def _picture(model: Model) -> Markup:
    tree, depths = model.tree, np.array(model.tree.depths)
    deepest = int(np.bincount(depths).cumsum().searchsorted(MOST_DRAWN, "right")) - 1
    notes = []
    if deepest < depths.max():
        top = cut_back(tree, np.flatnonzero(depths == deepest).tolist())
        model = replace(model, tree=top)
        notes = [
            tag("p", f"The tree is large, so it is drawn only to depth {deepest}.", kind="note")
        ]
    return section("The tree", *notes, FULL_SIZE, tag("div", Markup(svg.write(model)), kind="wide"))


def _evidence(model: Model, results: dict[str, Evaluation]) -> Markup:
    tree = model.tree
    scores = [each for part in scores_and_payoffs(tree, list(results.values())) for each in part]
    rows = zip(results, *(each.cells for each in scores), strict=True)
    parts = [table(["On", *(each.heading for each in scores)], rows)]
    name, last = list(results.items())[-1]
    classes = (tree if name == TRAINING else model.tested or tree).classes
    if last.confusion is not None and len(classes) <= MOST_CLASSES_CROSSED:
        headings = [f"On {name}", *(f"predicted {each}" for each in tree.classes)]
        counts = last.confusion[:, : len(tree.classes)].tolist()
        crossed = ([f"is {c}", *map(count, row)] for c, row in zip(classes, counts, strict=True))
        parts.append(table(headings, crossed))
    remarks = score_remarks(tree, results)
    if tree.policy.has_stakes:
        remarks.append("Some mistakes matter more than others here, so accuracy is not the aim.")
    parts += [tag("p", remark, kind="note") for remark in remarks]
    if tree.focus is not None:
        curves = Curves(tree, None if name == TRAINING else model.tested, model.test_word)
        for kind in kinds_for(curves):
            with suppress(UserError):  # With rows of only one class, there is no curve to draw.
                chart = Markup(CurveChart(curves, kind).svg())
                parts += [chart, tag("p", READING[kind], kind="note")]
    if found := importances(tree, model.settings.criterion)[:MOST_PRINTED]:
        shares = ([each.name, tag("div", percent(each.share), bar(each.share))] for each in found)
        meaning = f"Importance is a column's {importance_meaning(model.settings.criterion)}."
        parts += [table(["Column", "Importance"], shares), tag("p", meaning, kind="note")]
    return section("How well it does", *parts)


def _making(model: Model) -> Iterator[tuple[str, str]]:
    tree, settings, roles = model.tree, model.settings, model.roles
    tested = "Another file" if model.test_file or model.piped_test else "None"
    if settings.test_where:
        tested = f"Those where {settings.test_where}"
    elif settings.test:
        tested = f"{percent(settings.test)}, drawn at random with seed {settings.seed}"
    payoffs = (f"is {a}, predicted {p}: {exact_number(value)}" for a, p, value in settings.payoff)
    named = {
        "Data": model.source.name,
        "Counted": "In the database. Any tuning used a sample."
        if model.options.in_database
        else "",
        "Target": tree.target,
        "Rows used": "".join(f"Those where {text}" for text in roles.where),
        "Derived columns": "; ".join(f"{name} = {formula}" for name, formula in roles.derive),
        "Ordered categories": "; ".join(
            f"{name}: {' < '.join(values)}" for name, values in model.options.order if values
        ),
        "Columns left out": ", ".join(roles.ignore),
        "Count of cases": roles.count or "",
        "Weight": roles.weight or "",
        "Rows set apart": tested,
        "Method": method_text(settings),
        "Tuning": choices_text(settings),
        "Splits chosen by hand": str(tree.splits_by_hand or ""),
        "Size": tree_size(tree),
        "Payoffs": "; ".join(payoffs),
        "Program": f"tui-tree {__version__}",
    }
    return ((name, text) for name, text in named.items() if text)
