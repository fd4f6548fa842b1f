"""A split as a question, with an answer for each branch."""

from dataclasses import replace

from tui_tree.engine.conditions import Condition, Not, OneOf, Test, opposite
from tui_tree.engine.splits import Split
from tui_tree.language.labels import branch_label, label, quoted


def question_and_answers(split: Split) -> tuple[str, list[str]]:
    """`Outlook?` with its values, or `weight <= 1851.5?` with yes and no. Safe to show."""
    branches = split.branches
    if len(branches) == 2:
        for asked, other in (branches, branches[::-1]):
            if _is_plain(asked) and _are_opposites(asked, other):
                answers = [_answer("yes" if each is asked else "no", each) for each in branches]
                return f"{label(_without_missing(asked))}?", answers
    columns = split.columns
    wording = branch_label if len(columns) == 1 else label
    return ", ".join(map(quoted, columns)) + "?", [wording(each) for each in branches]


def _is_plain(condition: Condition) -> bool:
    """A question with a `not` in it makes its answers hard to read."""
    is_negated = isinstance(condition, OneOf) and condition.negated
    return not (is_negated or isinstance(condition, Not))


def _are_opposites(asked: Condition, other: Condition) -> bool:
    return _without_missing(opposite(asked)) == _without_missing(other)


def _adds_missing(condition: Condition) -> bool:
    """Whether missing values join others here. `is missing` has no others."""
    if isinstance(condition, OneOf) and not condition.values:
        return False
    return isinstance(condition, Test) and condition.or_missing


def _without_missing(condition: Condition) -> Condition:
    if isinstance(condition, Test) and _adds_missing(condition):
        return replace(condition, or_missing=False)
    return condition


def _answer(word: str, branch: Condition) -> str:
    return f"{word} or missing" if _adds_missing(branch) else word
