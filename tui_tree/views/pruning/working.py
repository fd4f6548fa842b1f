"""Why pruning cuts a node's subtree or keeps it, as lines and as a record."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from tui_tree.describing.digits import written
from tui_tree.describing.prediction import answer, prediction
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing.lines import Line, clipped, columns, line_width, width_of, wrapped
from tui_tree.engine.impurity import impurity
from tui_tree.engine.pessimistic import CONFIDENCE, MARGIN, Z
from tui_tree.language.labels import label, rule
from tui_tree.text import count, counted, leaves_text, plain_count, short_number
from tui_tree.views.pruning.arithmetic import Judged, Part, Review, Rule
from tui_tree.views.pruning.figures import Figures, figures_for, leaf_formula

MOST_LISTED = 30
NAME_WIDTH = 16
NO_SUBTREE = "Nothing was grown below this node, so pruning had nothing to decide here."


def working_title(judged_by: Rule, where: str) -> str:
    return f"{judged_by.capitalize()} pruning · {where}"


def decision_record(review: Review, place: int) -> dict[str, Any]:
    judged, verdicts, tree = review.judged, review.judged.verdicts, review.judged.whole
    record: dict[str, Any] = {
        "rule": str(judged.rule),
        "node": review.numbers.get(place),
        "where": rule(tree.path(place)),
        "verdict": _verdict(review, place),
        "has_split": review.has_split(place),
        "as_leaf": _leaf_record(judged, place),
        "as_subtree": None,
    }
    if not tree.children[place]:
        return record
    parts = judged.parts(place)
    record["as_subtree"] = {
        "leaves": sum(part.leaves for part in parts),
        "cost": verdicts.as_subtree.item(place),
        "parts": [_part_record(judged, part) for part in parts if part.leaves or part.cost],
    }
    if judged.estimates:
        record["as_subtree"]["unpruned_training_loss"] = judged.estimates.lost_below.item(place)
    if judged.rule is Rule.ALPHA:
        record |= {"alpha": verdicts.turn.item(place), "tree_alpha": review.alpha}
    return record


def _verdict(review: Review, place: int) -> str:
    if not review.judged.whole.children[place]:
        return "leaf"
    if review.judged.verdicts.kept[place]:
        return "by hand"
    return "cut" if review.is_cut(place) else "keep"


def _leaf_record(judged: Judged, place: int) -> dict[str, Any]:
    record = {"predicts": answer(judged.whole, place), "rows": plain_count(_rows(judged, place))}
    if judged.estimates:
        record["errors"] = plain_count(judged.estimates.errors.item(place))
    elif judged.rule is Rule.ALPHA:
        record["impurity"] = _impurity(judged, place)
    return record | {"cost": judged.verdicts.as_leaf.item(place)}


def _part_record(judged: Judged, part: Part) -> dict[str, Any]:
    record = {"where": rule(judged.whole.path(part.number)), "leaves": part.leaves}
    if part.leaves == 1:
        return record | _leaf_record(judged, part.number)
    rows = _rows(judged, part.number) if part.leaves else _without_branch(judged, part.number)
    return record | {"rows": plain_count(rows), "cost": part.cost}


def _rows(judged: Judged, place: int) -> float:
    return judged.counted.nodes[place].summary.size


def _without_branch(judged: Judged, place: int) -> float:
    below = sum(_rows(judged, child) for child in judged.whole.children[place])
    rows = _rows(judged, place) - below
    return rows if rows > 1e-9 * below else 0.0


def _impurity(judged: Judged, place: int) -> float:
    return impurity(judged.whole.nodes[place].summary, judged.criterion)


def working_lines(review: Review, place: int, width: int) -> list[Line]:
    judged = review.judged
    if not judged.whole.children[place]:
        return wrapped(NO_SUBTREE, width, "dim")
    parts = judged.parts(place)
    leaves = sum(part.leaves for part in parts)
    listed, rest = parts[: MOST_LISTED + 1], parts[MOST_LISTED + 1 :]
    costly = [part for part in listed if part.leaves or _without_branch(judged, part.number)]
    terms = [part.cost for part in costly] + ([sum(part.cost for part in rest)] if rest else [])
    figures = figures_for(review, place, terms, leaves)
    costs = dict(zip((part.number for part in costly), figures.terms, strict=False))
    lines = [
        *wrapped(_verdict_line(review, place, figures), width),
        *_table(judged, listed, rest, costs, figures, width),
        [],
    ]
    for name, equation in _equations(review, place, figures, leaves):
        first, *others = wrapped(f"= {equation}", width - 8)
        lines += [[(f"{name:<8}", "bold"), *first], *([(" " * 10, ""), *each] for each in others)]
    for remark in _remarks(review, place):
        lines += [[], *wrapped(remark, width, "dim")]
    return lines


def _cost_name(judged: Judged) -> str:
    if judged.rule is Rule.ALPHA:
        return "cost"
    if judged.rule is Rule.PESSIMISTIC:
        return "estimate"
    if judged.whole.policy.has_stakes:
        return "loss"
    return "errors" if judged.whole.classes else "squared error"


def _verdict_line(review: Review, place: int, figures: Figures) -> Line:
    if review.judged.verdicts.kept[place]:
        if not review.has_split(place):
            return [("Cut by hand.", "bold"), (" Automatic pruning would have left it.", "")]
        why = " Pruning leaves the splits made by hand, and those above them."
        return [("Kept.", "good bold"), (why, "")]
    is_cut, is_there = review.is_cut(place), review.has_split(place)
    reason = f" {_reason(review, place, figures)}"
    if is_cut:
        return [("To be cut." if is_there else "Cut.", "bad bold"), (reason, "")]
    if is_there:
        return [("Kept.", "good bold"), (reason, "")]
    how = "Cut." if review.judged.rule is Rule.ALPHA else "Cut by another rule."
    how = how if place in review.numbers else "Gone with a split above it."
    return [(how, "bold"), (reason, "")]


def _reason(review: Review, place: int, figures: Figures) -> str:
    judged, is_cut = review.judged, review.is_cut(place)
    leaf, subtree = written(figures.as_leaf), written(figures.as_subtree)
    if judged.rule is Rule.ALPHA:
        saves = f"Each leaf that the subtree adds saves α = {written(figures.alpha)}"
        if review.alpha is None:
            return f"{saves}. No one α gives the tree in use."
        if not review.alpha:
            return f"{saves}. Nothing is pruned yet, so a leaf costs 0."
        more = "no more" if is_cut else "more"
        return f"{saves}, {more} than a leaf costs in this tree: {written(figures.tree_alpha)}."
    if estimates := judged.estimates:
        what = "loss" if judged.whole.policy.has_stakes else "errors"
        if estimates.saves_nothing(place):
            below, own = (count(a.item(place)) for a in (estimates.lost_below, estimates.lost))
            return (
                f"Even on the training rows, the subtree as grown ({what}: {below}) does no better "
                f"than a leaf ({own})."
            )
        more = "no more" if is_cut else "more"
        return f"A leaf's estimated {what}: {leaf}, {more} than the subtree's {subtree} + {MARGIN}."
    if not (rows := _rows(judged, place)):
        return "No validation row comes here, so nothing speaks for the subtree."
    does = "does no better" if is_cut else "does better"
    return (
        f"On the {counted(rows, 'validation row')} here, the subtree ({_cost_name(judged)}: "
        f"{subtree}) {does} than a leaf ({leaf})."
    )


def _table(
    judged: Judged,
    parts: Sequence[Part],
    rest: Sequence[Part],
    costs: dict[int, Decimal],
    figures: Figures,
    width: int,
) -> list[Line]:
    tree, place = judged.whole, parts[0].number
    third = {Rule.ALPHA: IMPURITY_NAMES[judged.criterion], Rule.PESSIMISTIC: "errors"}

    def as_leaf(number: int) -> list[str]:
        cells = [clipped(prediction(tree, tree.estimate(number)), NAME_WIDTH)]
        cells.append(count(_rows(judged, number)))
        if judged.estimates:
            return [*cells, count(judged.estimates.errors.item(number))]
        return [*cells, short_number(_impurity(judged, number)) if judged.rule in third else ""]

    def as_subtree(leaves: int, rows: float) -> list[str]:
        return [leaves_text(leaves), count(rows), ""]

    rows_name = "validation rows" if judged.rule is Rule.REDUCED_ERROR else "rows"
    whole = as_subtree(sum(part.leaves for part in (*parts, *rest)), _rows(judged, place))
    rows = [
        ["", "predicts", rows_name, third.get(judged.rule, ""), _cost_name(judged)],
        ["as a leaf", *as_leaf(place), written(figures.as_leaf)],
        ["as a subtree", *whole, written(figures.as_subtree)],
    ]
    for number, depth, leaves, _ in parts:
        cost = written(costs[number]) if number in costs else ""
        if depth and (condition := tree.condition(number)):
            cells = as_leaf(number) if leaves == 1 else as_subtree(leaves, _rows(judged, number))
            rows.append(
                ["  " * depth + label(condition), *([*cells, cost] if leaves else [""] * 4)]
            )
        if cost and not leaves:
            stopped = as_leaf(number)[0], count(_without_branch(judged, number))
            rows.append(["  " * (depth + 1) + "(no branch)", *stopped, "", cost])
    if rest:
        others = as_subtree(sum(p.leaves for p in rest), sum(_rows(judged, p.number) for p in rest))
        rows.append([f"  {counted(len(rest), 'more branch', 'more branches')}", *others])
        rows[-1].append(written(figures.terms[-1]))
    styles = ["dim", "bold", "bold", *[""] * len(rows)]
    shown = [at for at, heading in enumerate(rows[0]) if at and heading]
    figured = [[(row[at], style) for at in shown] for row, style in zip(rows, styles, strict=False)]
    lines = columns(figured, right=range(1, len(shown)))
    room = min(max(width - line_width(lines[0]) - 2, 12), max(width_of(row[0]) for row in rows))
    names = columns([[(clipped(row[0], room), s)] for row, s in zip(rows, styles, strict=False)])
    return [[*name, ("  ", ""), *line] for name, line in zip(names, lines, strict=True)]


def _equations(review: Review, place: int, figures: Figures, leaves: int) -> list[tuple[str, str]]:
    leaf, subtree = written(figures.as_leaf), written(figures.as_subtree)
    equations = [("subtree", f"{' + '.join(map(written, figures.terms))} = {subtree}")]
    if form := leaf_formula(review, place)[0]:
        equations.insert(0, ("leaf", f"{form.format(*map(written, figures.operands))} = {leaf}"))
    if review.judged.rule is Rule.ALPHA:
        equations.append(("α", f"({leaf} − {subtree}) / ({leaves} − 1) = {written(figures.alpha)}"))
    return equations


def _remarks(review: Review, place: int) -> list[str]:
    judged, verdicts, tree = review.judged, review.judged.verdicts, review.judged.whole
    remarks = []
    if judged.rule is Rule.ALPHA:
        remarks.append(
            f"A leaf's cost is its share of the rows × its {IMPURITY_NAMES[judged.criterion]}. "
            "The split with the least α is the weakest link, and goes first."
        )
        if verdicts.path.gone_at[place] < verdicts.turn[place] and review.has_split(place):
            remarks[-1] += " A split above this one is weaker, and will take it along."
    elif judged.estimates:
        remarks.append(_estimate_text(judged, place))
    else:
        remarks.append(
            "The tree wasn't grown on the validation rows. A tie goes to the leaf, as the simpler."
        )
    below = range(place + 1, tree.ends[place])
    if any(tree.children[number] and not verdicts.stands(number, place) for number in below):
        remarks[-1] += " The subtree is shown as it stands at its turn, after cuts below it."
    return remarks


def _estimate_text(judged: Judged, place: int) -> str:
    assert judged.estimates
    errors, rows = judged.estimates.errors.item(place), _rows(judged, place)
    rate = (
        f"(f + z²/2N + z √(f(1 − f)/N + z²/4N²)) / (1 + z²/N), with f = (E + 0.5)/N and z = {Z:.4f}"
    )
    text = (
        f"A leaf with E errors in N rows is expected to make N × the upper limit of its error "
        f"rate, at C4.5's confidence of {CONFIDENCE:.0%}. That is 1 − {CONFIDENCE}^(1/N) with no "
        f"errors, and from one error up it is {rate}."
    )
    if 0 < errors < 1:
        text += " Between the two, it runs in a straight line."
    elif errors + 0.5 >= rows:
        text += " It is at most 1."
    if judged.whole.policy.has_stakes:
        text += (
            " With stakes, the estimate is the loss + (expected errors − errors) × a mistake's "
            "mean loss, in units of the least loss."
        )
    return text
