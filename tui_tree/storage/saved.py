"""The saved tree: JSON with one node on each line. docs/saved-format.md describes it."""

import json
import math
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tui_tree.engine.algorithms.auto import TUNED
from tui_tree.engine.dataset import Summary
from tui_tree.engine.formulas import is_truth
from tui_tree.engine.settings import Algorithm, Settings
from tui_tree.engine.splits import Split, with_gaps_spread
from tui_tree.engine.table import Kind
from tui_tree.engine.tree import Node, Tree, assemble
from tui_tree.errors import UserError
from tui_tree.model import Model, Source
from tui_tree.reading.databases.address import Database
from tui_tree.reading.options import CHOICES, ColumnFormat, ReadOptions, Roles
from tui_tree.storage.atomic import write_atomically
from tui_tree.storage.branches import are_apart, condition_record, read_condition
from tui_tree.storage.format_1 import upgraded_column, upgraded_options, upgraded_roles
from tui_tree.storage.outcomes import SavedOutcomes, outcomes_record, with_saved_outcomes
from tui_tree.storage.records import (
    Damaged,
    checked,
    from_record,
    one_of,
    require,
    to_record,
    with_keys,
)
from tui_tree.storage.seen import held_record, read_held, read_seen, seen_record
from tui_tree.storage.tested import tested_record, with_tested

FORMAT = "tui-tree"
VERSION = 2
HEAD_BYTES = 65_536
_SIGNATURE = re.compile(rb'[^\w\[{]*\{(?:.*?,)??\s*"format"\s*:\s*"tui-tree"', re.S)
_SECTIONS = ("target", "classes", "source", "settings", "roles", "options", "columns", "nodes")
_FLAGS = ("spreads_gaps", "by_hand", "pruned")
_encode = json.JSONEncoder(
    ensure_ascii=False,
    allow_nan=False,
    check_circular=False,
    default=lambda value: value.item() if isinstance(value, np.generic) else to_record(value),
).encode


def save_model(model: Model, path: str | Path) -> None:
    write_atomically(path, model_text(model))


def model_text(model: Model) -> str:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "target": model.tree.target,
        "classes": model.tree.classes,
        "source": model.source,
        "test_file": model.test_file,
        "test_database": model.test_database,
        "piped_test": model.piped_test,
        "settings": model.settings,
        "roles": model.roles,
        "options": model.options,
        "case_weight": model.case_weight,
        "seen": seen_record(model.seen),
        "held_out": held_record(model.held_rows),
        "validation": held_record(model.validation_rows),
        "tested": tested_record(model),
        "outcomes": outcomes_record(model.tree),
    }
    lines = "".join(f'  "{key}": {_encode(value)},\n' for key, value in header.items())
    columns = ",\n    ".join(map(_encode, model.lean_formats()))
    try:
        nodes = _encode(list(_node_records(model.tree)))[1:-1]
    except ValueError as error:
        raise UserError("The tree's numbers are too large to save. Rescale the target.") from error
    # One call for all the nodes is much quicker. Text can't hold this mark: its quotes are escaped.
    nodes = nodes.replace(', {"depth": ', ',\n    {"depth": ')
    return f'{{\n{lines}  "columns": [\n    {columns}\n  ],\n  "nodes": [\n    {nodes}\n  ]\n}}\n'


def _node_records(tree: Tree) -> Iterator[dict[str, Any]]:
    """A node has a depth and no number, so that an edit changes only the lines that it touches."""
    summaries = [node.summary for node in tree.nodes]
    sizes = _plain([summary.size for summary in summaries])
    counts = _plain([summary.counts for summary in summaries]) if tree.classes else []
    for number, (node, depth) in enumerate(zip(tree.nodes, tree.depths, strict=True)):
        record: dict[str, Any] = {"depth": depth}
        if condition := tree.condition(number):
            record["if"] = condition_record(condition)
        record["rows"] = sizes[number]
        if counts:
            record["counts"] = counts[number]
        else:
            record["mean"], record["variance"] = node.summary.mean, node.summary.variance
        if node.children:
            record["branches"] = len(node.children)
        if node.split and node.split.spreads_gaps:
            record["spreads_gaps"] = True
        if node.by_hand:
            record["by_hand"] = True
        if node.pruned:
            record["pruned"] = True
        yield record


def _plain(amounts: list[Any]) -> list[Any]:
    """Whole counts are written without a decimal point."""
    array = np.array(amounts, dtype=float)
    is_whole = array.max() < 2**53 and (array == array.round()).all()
    return list((array.astype(np.int64) if is_whole else array).tolist())


def looks_like_tree(path: str | Path) -> bool:
    """Whether a file starts as a saved tree does. A pipe is never read, so it keeps its data."""
    if not os.path.isfile(path := os.path.expanduser(path)):
        return False
    try:
        with open(path, "rb") as file:
            return _is_signed(file.read(HEAD_BYTES))
    except OSError:
        return False


def _is_signed(head: bytes) -> bool:
    # Without its zero bytes, the signature is the same in every encoding that JSON allows.
    return bool(_SIGNATURE.match(head.replace(b"\0", b"")))


def load_model(path: str | Path) -> Model:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            head = file.read(HEAD_BYTES)
            if not _is_signed(head):
                what = "not a saved tree" if head else "empty"
                raise UserError(f"{path} is {what}. Save one with: tui-tree grow DATA -o TREE.json")
            return _read_model(json.loads(head + file.read()), path)
    except FileNotFoundError:
        raise UserError(f"There is no file '{path}'.") from None
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}.") from error
    except UserError:
        raise
    except json.JSONDecodeError as error:
        problem = f"its JSON breaks off or is invalid at line {error.lineno}"
    except (ValueError, RecursionError):
        problem = "it is not valid JSON in UTF-8"
    except Damaged as error:
        problem = str(error)
    raise UserError(f"{path} is damaged: {problem}. Use another copy, or grow the tree again.")


def _read_model(record: dict[str, Any], path: str | Path) -> Model:
    version = checked(int, record.get("version"), "the version")
    if version > VERSION:
        raise UserError(
            f"{path} was saved by a newer tui-tree, in format {version}; this one reads format "
            f"{VERSION}. Upgrade tui-tree to open it."
        )
    one_of([1, VERSION], version, "the version")
    sections = _SECTIONS if version == 1 else (*_SECTIONS, "case_weight", "seen", "held_out")
    optional = ["test_file", "test_database", "piped_test", "validation", "tested", "outcomes"]
    with_keys(record, ["format", "version", *sections], optional, "the file")
    formats = checked(tuple[ColumnFormat, ...], record["columns"], "a column")
    for column in formats:
        one_of(list(Kind), column.kind, f"the kind of {column.name!r}")
        one_of(CHOICES["decimal"], column.decimal, f"the decimal mark of {column.name!r}")
        one_of([None, *CHOICES["date_order"]], column.date_order, f"the order of {column.name!r}")
    by_name = {column.name: column for column in formats}
    require(len(by_name) == len(formats), "two columns have the same name")
    classes = checked(tuple[str, ...], record["classes"], "the classes")
    require(len(set(classes)) == len(classes), "two classes have the same name")
    root = _read_nodes(record["nodes"], by_name, len(classes))
    roles = from_record(Roles, record["roles"], "the roles")
    options = from_record(ReadOptions, record["options"], "the options")
    if version == 1:
        roles, options = upgraded_roles(roles), upgraded_options(options)
        formats = tuple(map(upgraded_column, formats))
    case_weight = checked(float, record.get("case_weight", 1), "'case_weight'")
    require(case_weight > 0, "'case_weight' must be above 0")
    tree = Tree(root, checked(str, record["target"], "the target"), classes)
    outcomes = checked(SavedOutcomes | None, record.get("outcomes"), "'outcomes'")
    model = Model(
        with_saved_outcomes(tree, outcomes, len(classes)),
        _read_settings(record["settings"]),
        roles,
        options,
        formats,
        from_record(Source, record["source"], "the source"),
        checked(str | None, record.get("test_file"), "the test file"),
        read_seen(record.get("seen")),
        read_held(record.get("held_out")),
        case_weight,
        checked(bool, record.get("piped_test", False), "'piped_test'"),
        validation_rows=read_held(record.get("validation"), "'validation'"),
        test_database=checked(Database | None, record.get("test_database"), "'test_database'"),
    )
    _check_shape(model)
    return with_tested(model, record.get("tested"))


def _check_shape(model: Model) -> None:
    try:
        formulas = model.shape.formulas
    except UserError as error:
        raise Damaged(f"a formula or the filter can't be read ({str(error).rstrip('.')})") from None
    kinds = {column.name: column.kind for column in model.formats}
    for name, formula in formulas.items():
        kind = Kind.CATEGORICAL if is_truth(formula) else Kind.NUMERIC
        require(kinds.get(name) == kind, f"the formula for {name!r} doesn't give its kind")


def _read_settings(record: Any) -> Settings:
    settings = from_record(Settings, record, "the settings")
    limits = (settings.max_depth or 0, settings.min_leaf, settings.test, settings.seed)
    is_in_range = min(*limits, settings.shrinkage) >= 0 and 0 <= (settings.cutoff or 0) <= 1
    has_a_leaf = settings.max_leaves is None or settings.max_leaves >= 1
    require(is_in_range and has_a_leaf and settings.test < 1, "a setting is out of range")
    for name in (*settings.given, *settings.chosen):
        one_of(TUNED, name, "a setting that was given or chosen")
    needs_depth = settings.algorithm is Algorithm.LOOKAHEAD
    require(settings.max_depth is not None or not needs_depth, "lookahead has no depth")
    return settings


def _read_nodes(records: Any, formats: Mapping[str, ColumnFormat], classes: int) -> Node:
    require(isinstance(records, list) and records, "there are no nodes")
    figures = ["depth", "rows", *(["counts"] if classes else ["mean", "variance"])]
    children: list[list[int]] = [[] for _ in records]
    lineage: list[int] = []
    for number, record in enumerate(records):
        where = f"node {number}"
        with_keys(record, [*figures, "if"] if number else figures, ["branches", *_FLAGS], where)
        depth = checked(int, record["depth"], f"the depth of {where}")
        require(bool(number) <= depth <= len(lineage), f"{where} has no parent at its depth")
        lineage[depth:] = [number]
        if depth:
            children[lineage[-2]].append(number)

    def make(number: int, below: tuple[Node, ...]) -> Node:
        record, where = records[number], f"node {number}"
        expected = checked(int, record.get("branches", 0), f"'branches' in {where}")
        require(expected == len(below), f"{where} has {len(below)} of its {expected} branches")
        branches = tuple(
            read_condition(records[child]["if"], formats, f"node {child}")
            for child in children[number]
        )
        require(not branches or are_apart(branches), f"the branches of {where} overlap")
        spreads, *flags = (checked(bool, record.get(f, False), f"'{f}' in {where}") for f in _FLAGS)
        split = Split(branches, spreads) if branches else None
        can_spread = not spreads or (split and with_gaps_spread(split) == split)
        require(can_spread, f"{where} has no branches that gaps could be spread over")
        return Node(_read_summary(record, classes, where), split, below, *flags)

    return assemble(children, make)


def _read_summary(record: dict[str, Any], classes: int, where: str) -> Summary:
    size = checked(float, record["rows"], f"'rows' in {where}")
    if not classes:
        mean, variance = (
            checked(float, record[k], f"'{k}' in {where}") for k in ("mean", "variance")
        )
        require(min(size, variance) >= 0, f"{where} has a negative size or variance")
        return Summary(size, None, mean, variance)
    counts = checked(tuple[float, ...], record["counts"], f"a count in {where}")
    require(len(counts) == classes, f"{where} should have one count for each of {classes} classes")
    adds_up = min(counts) >= 0 and math.isclose(sum(counts), size, rel_tol=1e-6)
    require(adds_up, f"the counts of {where} don't add up to its rows")
    return Summary(size, np.array(counts))
