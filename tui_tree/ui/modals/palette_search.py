"""Finding an action by the words that people have for it, which are seldom its name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_tree.ui.actions import Action

# fmt: off
OTHER_NAMES = {
    "split": "divide, branch",
    "type a split": "custom split, manual split, by hand, bins, ranges",
    "unsplit": "delete, remove, merge, clear, reset, start again, start over, new tree",
    "next step": "step by step, greedy",
    "grow": "train, fit, build, learn, run, automatic, model",
    "algorithm": "settings, options, preferences, parameters, hyperparameters, tune, id3, c45, "
    "c4.5, j48, cart, auto, max depth, min leaf, min samples, max leaves, min gain, early "
    "stopping, laplace, smoothing, shrinkage, regularisation, regularization",
    "gaps": "missing values, missing data, null, na, nan, blank, unknown, impute, imputation, "
    "fractions, surrogate",
    "undo": "revert, history",
    "diagram": "draw, plot tree, graph, visualise, visualize, flowchart, textbook",
    "working": "explain, why, calculation, calculate, maths, arithmetic, information gain",
    "entropy chart": "plot, information gain",
    "impurity curves": "gini, concave",
    "threshold curve": "cut point, cutpoint, split point, numeric, group categories",
    "partition map": "scatter plot, scatterplot, decision boundary, regions, boxes, 2d",
    "compare": "versus, vs, side by side, difference",
    "pairs": "interaction, xor, combination",
    "look ahead": "lookahead, optimal, greedy",
    "is it real": "significance, significant, p-value, chance, noise, permutation test, "
    "bootstrap, stability, confidence",
    "hold out": "holdout, test set, train test split, validation, seed, time split, backtest, "
    "test size, stratify",
    "results": "accuracy, evaluate, evaluation, metrics, performance, score, confusion matrix, "
    "cross-validation, cv, k-fold, precision, recall, sensitivity, auc, log loss, rmse, r2, "
    "r squared, error rate, baseline, statistics, summary, false negative",
    "curves": "roc, auc, lift chart, cumulative gains, profit, cutoff, probability threshold, "
    "false positive, true positive, specificity",
    "prune": "overfitting, underfitting, cost-complexity, ccp, alpha, cp, simplify, smaller, "
    "trim, tree size, 1se, reduced-error, pessimistic",
    "why pruned": "weakest link, cost-complexity, reduced-error, pessimistic",
    "leaves": "leaf, segments, rules, lift, groups, subgroups, support, confidence interval",
    "importance": "feature importance, variable importance, drivers, influence",
    "forest": "random forest, bagging, ensemble, out-of-bag, oob, vote, bootstrap, permutation "
    "importance, n_estimators",
    "stakes": "cost, cost matrix, misclassification cost, payoff, profit, loss, benefit, "
    "expected value, utility, penalty, positive class, focus, imbalance, imbalanced, class "
    "weight, cutoff, probability threshold",
    "predict": "classify, what if, prediction, inference, new row, decision path",
    "drift": "new data, monitor, shift, psi, overlay",
    "target": "label, outcome, response, dependent variable, class column, regression, "
    "classification",
    "criterion": "gini, gain ratio, measure, impurity, metric, variance",
    "split style": "binary, multiway, two-way",
    "columns": "features, variables, attributes, fields, schema, data types, ignore, exclude, drop "
    "column, hide column, categorical, numeric, dates, ordinal, ordered, weight, count column, "
    "identifier, leakage, notes, histogram",
    "derive": "formula, new column, add column, calculated field, computed, expression, transform, "
    "mutate, feature engineering",
    "filter": "where, subset, restrict, select rows, exclude rows, drop rows, query",
    "edit the table": "change data, add row, delete row, spreadsheet",
    "search": "find, look up, grep",
    "misclassified": "errors, mistakes, wrong",
    "open": "load, import, file, dataset, data set, csv, excel, xlsx, parquet, arff, json, "
    "database, sqlite, duckdb, postgres, connect, paste, examples",
    "resume": "restore, recover, recent, autosave, continue",
    "save": "write, store, keep, json",
    "export": "sql, report, html, download, share, rules, python, code, svg, image, picture, png, "
    "pdf, print, graphviz, dot, mermaid, csv, predictions, score a file, deploy",
    "open level": "expand, unfold, deeper",
    "close level": "collapse, fold",
    "counts": "distribution, frequencies",
    "zoom": "full screen, fullscreen, maximise, maximize, bigger, enlarge",
    "theme": "light mode, dark mode, colours, colors, projector, contrast, background",
    "suspend": "shell",
    "help": "keys, shortcuts, keyboard, manual, documentation",
    "quit": "exit, leave",
    "tour": "tutorial, introduction, getting started, beginner, lesson, walkthrough",
    "quiz": "exercise, practice, practise, questions, test me",
    "task": "assignment, hand in, submit, instructions, homework",
}
# fmt: on
MOST_WORDS = 8
_FILLERS = frozenset({"a", "an", "the", "to", "of", "my", "i", "do", "how", "show", "set", "tree"})
_ENDINGS = re.compile(r"(?<=\w{3})(ing|ed|es|(?<!s)s|e)$")


def _stems(text: str) -> list[str]:
    """So that 'costs' finds 'cost', and 'pruning' finds 'prune'."""
    words = re.findall(r"[^\W_]+", text.casefold())
    return [_ENDINGS.sub("", word) for word in [w for w in words if w not in _FILLERS] or words]


def _place(action: Action, query: str, typed: list[str]) -> int | None:
    """Lower is a better match."""

    def begins_words(text: str) -> bool:
        stems = _stems(text)
        return bool(typed) and all(any(stem.startswith(word) for stem in stems) for word in typed)

    others = OTHER_NAMES.get(action.name, "")
    tests = (
        query == action.name,
        # A letter is the start of a word, but a sign can only be a key.
        query in action.keys and not query.isalpha(),
        typed == _stems(action.name),
        bool(typed) and typed in map(_stems, others.split(",")),
        action.name.startswith(query),
        begins_words(action.name),
        begins_words(f"{action.name} {others}"),
        begins_words(f"{action.name} {others} {action.help}"),
    )
    return next((place for place, holds in enumerate(tests) if holds), None)


def _ranked(actions: Sequence[Action], query: str, typed: list[str]) -> list[Action]:
    places = {action.name: _place(action, query, typed) for action in actions}
    matches = [action for action in actions if places[action.name] is not None]
    return sorted(matches, key=lambda action: places[action.name] or 0)


def found(actions: Sequence[Action], query: str) -> list[Action]:
    """Best first. While nothing matches, it tries fewer words and their nearest spellings."""
    query = query.strip().casefold()
    typed = _stems(query)
    if matches := _ranked(actions, query, typed):
        return matches
    known = _stems(" ".join(f"{each.name} {OTHER_NAMES.get(each.name, '')}" for each in actions))
    words = typed[:MOST_WORDS]
    spelt = [(get_close_matches(word, known, 1, 0.8) or [word])[0] for word in words]
    # In English, the last word of a phrase is the one that names the thing.
    tries = (spelt, *([word] for word in reversed(spelt) if len(word) > 2))
    return next(filter(None, (_ranked(actions, query, each) for each in tries)), [])
