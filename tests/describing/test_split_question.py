import pytest

from tests.engine.tables import dataset
from tui_tree.describing.split_question import question_and_answers
from tui_tree.engine.splits import by_cuts, by_groups, by_presence
from tui_tree.language.parse import parse_split

DATA = dataset(
    {"age": [1, 20, 70, None], "size": [1, 2, 3, 4], "kind": [*"abc", None]}, list("nnyy")
)
AGE, _, KIND = DATA.attributes


def typed(text):
    return parse_split(text, DATA.table, lambda column: column.has_gaps)


@pytest.mark.parametrize(
    ("split", "question", "answers"),
    [
        (by_cuts(AGE, [9.5]), "age <= 9.5?", ["yes", "no"]),
        (by_cuts(AGE, [9.5], 0), "age <= 9.5?", ["yes or missing", "no"]),
        (by_cuts(AGE, [9.5], 1), "age <= 9.5?", ["yes", "no or missing"]),
        (by_cuts(AGE, [18, 65]), "age?", ["<= 18", "> 18 and <= 65", "> 65"]),
        (by_presence(AGE), "age is missing?", ["no", "yes"]),
        (by_groups(KIND, [[0], [1, 2], [3]]), "kind?", ["a", "b, c", "missing"]),
        (by_groups(KIND, [[0], [1]]), "kind?", ["a", "b"]),
        (typed("size > 2"), "size > 2?", ["yes", "no"]),
        (typed("kind != a"), "kind = a?", ["no", "yes or missing"]),
        (typed("kind = a and size > 2"), "kind = a and size > 2?", ["yes", "no"]),
    ],
)
def test_a_split_as_a_question(split, question, answers):
    assert question_and_answers(split) == (question, answers)
