import math
from pathlib import Path

import pandas as pd
import pytest

from tui_tree.classroom.answers import as_answer, choices, judge, right_answers, understood
from tui_tree.classroom.hints import hint
from tui_tree.classroom.questions import Topic, make_questions
from tui_tree.classroom.quiz_pages import answer_lines, question_lines
from tui_tree.classroom.results import Answer
from tui_tree.drawing.lines import line_width, plain
from tui_tree.errors import UserError
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.workspace.state import begin

CASES = Path(__file__).parent.parent / "cases"
AWKWARD = {
    "one row": {"a": ["x"], "y": ["p"]},
    "one class": {"a": list("xyxy"), "y": list("pppp")},
    "nothing differs": {"a": list("xxxx"), "y": list("pqpq")},
    "dates": {"d": pd.date_range("2024-01-01", periods=8), "y": list("ppqpqqqp")},
    "gaps": {"n": [1, 2, None, 4, 5, None, 7, 9.5], "y": list("ppqpqqqp")},
    "many classes": {"n": [i % 7 for i in range(60)], "y": [f"c{i % 23}" for i in range(60)]},
    "long names": {"a" * 90: list("xyxyzz"), "漢" * 50: [1, 2, 3, 4, 5, 7], "y": list("ppqpqq")},
    "offset": {"a": list("xyxyxy"), "y": [1e9 + i / 7 for i in range(6)]},
}


def begun(source, **choices):
    return begin(read(source), Roles("y" if isinstance(source, pd.DataFrame) else None), choices)


def questions_for(source, wanted=8, on_paper=False, **choices):
    workspace = begun(source, **choices)
    return make_questions(workspace.train, workspace.settings, wanted, on_paper=on_paper)


def asking(source, *words, **choices):
    for seed in range(60):
        for question in questions_for(source, 30, seed=seed, **choices):
            if all(word in question.text for word in words):
                return question
    raise AssertionError(f"Never asked: {words}")


def texts(source, seed):
    return [question.text for question in questions_for(source, seed=seed)]


def test_the_seed_decides_the_questions():
    assert texts("penguins", 4) == texts("penguins", 4) != texts("penguins", 5)


def test_kinds_that_do_not_apply_are_left_out():
    assert {question.topic for question in questions_for("golf_numeric")} == set(Topic)
    assert {question.topic for question in questions_for("golf")} == set(Topic) - {Topic.CUT}
    assert {question.topic for question in questions_for("cars")} == set(Topic)


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("name", [*BUNDLED, *AWKWARD, *(p.name for p in CASES.glob("*.csv"))])
def test_any_data_gives_questions_that_fit_and_can_be_answered(name, algorithm):
    source = pd.DataFrame(AWKWARD[name]) if name in AWKWARD else name
    source = CASES / name if name.endswith(".csv") else source
    if algorithm == "c45" and begun(source).train.is_regression:
        algorithm = "id3"
    questions = questions_for(source, algorithm=algorithm, on_paper=algorithm == "cart")
    assert questions
    for question in questions:
        answers = right_answers(question)
        assert all(understood(question, answer).is_right for answer in answers)
        for choice in choices(question):
            assert understood(question, choice).is_right == (choice in answers)
        for width in (56, 76):
            lines = question_lines(question, width, 18, with_hint=True)
            lines += answer_lines(question, Answer(question.text, ""), width, True)
            assert max(map(line_width, lines)) <= width


@pytest.mark.parametrize("name", ["golf_numeric", "titanic", "iris", "mushroom"])
def test_a_question_shows_no_score_and_fits_a_small_screen(name):
    for question in questions_for(name, 12):
        lines = question_lines(question, 76, 18)
        assert len(lines) <= 18
        if question.topic in (Topic.IMPURITY, Topic.GAIN):
            assert right_answers(question)[0] not in plain(lines) + hint(question)
        assert "best\n" not in plain(lines)


def test_choices_are_not_in_the_order_of_the_ranking():
    question = asking("golf", "Which attribute", "all the rows")
    assert choices(question) == ["Outlook", "Temperature", "Humidity", "Wind"]
    assert judge(question, "outl").is_right
    assert "0.152, against 0.247" in judge(question, "humidity").remark


# The textbook's figures: entropy 0.940, of which 0.694 remains, for a gain of 0.247.
@pytest.mark.parametrize("given", ["0.247", "0.246", ".25", "0,25", "0.24675 bits", "1/4", "0.24"])
def test_sensible_forms_of_a_gain_are_right(given):
    assert judge(asking("golf", "gain of this split on Outlook", "all the rows"), given).is_right


@pytest.mark.parametrize(
    ("given", "slip"),
    [
        (f"{0.24675 * math.log(2):.3f}", "natural logarithms"),
        ("0,07", "base 10"),
        ("0.69", "remaining entropy, not the gain"),
        (f"{0.940 - 2 * 0.971 / 3:.3f}", "unweighted"),
        ("-1.002", "unweighted"),
        ("0.94", "before the split"),
        ("0.2", "rounded too far"),
        ("0.26", "Check your steps"),
        ("0", "Check your steps"),
    ],
)
def test_a_wrong_gain_is_traced_to_its_slip(given, slip):
    verdict = judge(asking("golf", "gain of this split on Outlook", "all the rows"), given)
    assert not verdict.is_right
    assert slip in verdict.remark


def test_slips_in_an_entropy():
    question = asking("golf", "the entropy", "all the rows")
    assert judge(question, "0,94").is_right
    assert "natural" in judge(question, "0.652").remark
    assert "minus sign" in judge(question, "−0.94").remark
    assert "Gini" in judge(question, "0.459").remark


def test_variance_is_judged_on_its_own_scale():
    frame = pd.DataFrame({"a": list("xxyy"), "y": [10.5, 30.5, 70.5, 130.5]})
    question = asking(frame, "the variance of", "all the rows")
    assert [judge(question, text).is_right for text in ("2100", "2,100", "2100,0", "2000")] == [
        True,
        True,
        True,
        False,
    ]
    assert "one fewer" in judge(question, "2800").remark


@pytest.mark.parametrize("given", ["", "abc", "1/0", "nan", "inf", "1e999", "0..2", "٣"])
def test_what_is_no_number_is_refused_and_not_marked(given):
    with pytest.raises(UserError):
        understood(asking("golf", "the entropy"), given)


def test_any_cut_that_divides_the_rows_as_well_is_right():
    frame = pd.DataFrame({"n": [1.0, 2.5, 3.0, 4.5, 5.0, 7.0], "y": list("ppqqpp")})
    question = asking(frame, "best cut", "all the rows")
    assert all(judge(question, text).is_right for text in ("2.75", "2,5", "n <= 4.9", "4.75"))
    assert not any(judge(question, text).is_right for text in ("3", "1.75", "99"))


def test_either_of_two_tied_attributes_wins():
    frame = pd.DataFrame(
        {"a": list("xxyy"), "b": list("uuvv"), "c": list("stst"), "y": list("ppqq")}
    )
    question = asking(frame, "Which attribute", "all the rows")
    assert [judge(question, name).is_right for name in "abc"] == [True, True, False]


def test_a_prediction_follows_the_tree():
    question = asking("golf", "predict", "Outlook = Sunny", "Humidity = High")
    assert right_answers(question) == ["No"]
    assert "all the rows" in judge(question, "yes").remark


def test_paper_shows_trees_that_do_not_give_the_winner_away():
    roots = {
        questions_for("golf", 5, on_paper=True, seed=seed)[-1].tree.root.split.columns[0]
        for seed in range(20)
    }
    assert roots == {"Outlook", "Temperature", "Humidity", "Wind"}


def test_a_sum_is_judged_by_its_value():
    def judged(question, typed):
        return judge(question, as_answer(question, typed))

    gain = asking("golf", "gain of this split on Outlook", "all the rows")
    assert judged(gain, "0.94 - 5/14*0.97 - 5/14*0.97").is_right
    assert "unweighted" in judged(gain, "0.940 - (0.971 + 0 + 0.971)/3").remark
    cut = asking("iris", "petal_length", "cut", "all the rows")
    assert judged(cut, "(1.9 + 3)/2").is_right
    assert not judged(cut, "(4.9 + 5)/2").is_right
