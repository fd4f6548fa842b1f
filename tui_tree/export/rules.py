"""If-then rules, one for each leaf."""

from tui_tree.describing.prediction import answer, certainty, prediction
from tui_tree.engine.conditions import opposite
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Tree
from tui_tree.export.segments import node_rules
from tui_tree.export.steps import covers_every_value
from tui_tree.language.labels import quoted, quoted_value, rule
from tui_tree.model import Model
from tui_tree.text import counted

FALLBACKS = "# An unseen or missing value can leave a row with no rule. The first of these applies."
BLENDS = """\
# A row with no value for a test goes down every branch of it, in proportion to their rows.
# It gets a blend of the leaves that it reaches, which only predict, SQL and Python work out.
"""


def write(model: Model) -> str:
    tree = model.tree
    leaves, early = [], []
    fallback_of: dict[int, str | float | None] = {-1: None}
    for number, conditions in node_rules(tree):
        split = tree.nodes[number].split
        fallback_of[number] = fallback_of[tree.parents[number]]
        if split is None:
            leaves.append(f"IF {rule(conditions)} THEN {_conclusion(tree, number)}")
        elif not _takes_every_row(split) and answer(tree, number) != fallback_of[number]:
            fallback_of[number] = answer(tree, number)
            where = f", where {rule(conditions)}," if number else ""
            early.append(f"OTHERWISE{where} {_conclusion(tree, number)}")
    # Children come before their parents, so the first rule that a row meets is the right one.
    fallbacks = ["", FALLBACKS, *reversed(early)] if early else []
    about = "".join(f"# {line}\n" for line in model.shape_lines())
    return about + (BLENDS if tree.spread_columns else "") + "\n".join(leaves + fallbacks) + "\n"


def _takes_every_row(split: Split) -> bool:
    if split.spreads_gaps:
        return covers_every_value(split)
    return split.branches[1:] == (opposite(split.branches[0]),)


def _conclusion(tree: Tree, number: int) -> str:
    summary, value = tree.nodes[number].summary, answer(tree, number)
    node = tree.estimate(number)
    shown = quoted_value(value) if tree.classes else prediction(tree, node)
    figures = (
        f"{counted(summary.size, 'row')}, {certainty(tree, node)}" if summary.size else "no rows"
    )
    place = "node" if tree.children[number] else "leaf"
    return f"{quoted(tree.target)} = {shown}  [{place} {number}: {figures}]"
