"""If-then rules, one for each leaf."""

from tui_tree.engine.conditions import opposite
from tui_tree.engine.tree import Tree
from tui_tree.export.segments import node_rules, segments
from tui_tree.language.labels import quoted, quoted_value, rule
from tui_tree.model import Model
from tui_tree.render.prediction import certainty, prediction
from tui_tree.render.text import counted


def write(model: Model) -> str:
    tree = model.tree
    lines = [f"IF {leaf.rule} THEN {_conclusion(tree, leaf.leaf)}" for leaf in segments(tree)]
    # Children come before their parents, so the first rule that a row meets is the right one.
    early = [
        f"IF {rule(conditions)} THEN {_conclusion(tree, number)}"
        if number
        else f"OTHERWISE {_conclusion(tree, 0)}"
        for number, conditions in reversed(list(node_rules(tree)))
        if _can_stop_early(tree, number)
    ]
    if early:
        lines += [
            "",
            "A row with an unseen or missing value may meet none. The first of these applies:",
        ]
    return "\n".join(lines + early) + "\n"


def _conclusion(tree: Tree, number: int) -> str:
    summary = tree.nodes[number].summary
    value = (
        quoted_value(tree.classes[summary.majority]) if tree.classes else prediction(tree, summary)
    )
    place = "node" if tree.children[number] else "leaf"
    figures = f"{place} {number}: {counted(summary.size, 'row')}, {certainty(summary)}"
    return f"{quoted(tree.target)} = {value}  [{figures}]"


def _can_stop_early(tree: Tree, number: int) -> bool:
    split = tree.nodes[number].split
    return split is not None and split.branches[1:] != (opposite(split.branches[0]),)
