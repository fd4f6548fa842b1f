import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.samples import notes, opened
from tui_tree.errors import UserError
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read, read_like
from tui_tree.reading.roles import MOST_CLASSES, dataset_like, guess_target, prepare
from tui_tree.reading.sources import Piped


def prepared(columns, **roles):
    return prepare(read(pd.DataFrame(columns)), Roles("y", **roles))


def test_a_last_column_named_freq_is_the_weight():
    reading = read("titanic")
    found = prepare(reading, Roles())
    assert found.roles == Roles("Survived", "", "classify", count="Freq")
    assert found.dataset.size_of(found.dataset.rows) == 2201
    assert prepare(reading, Roles("survived", "none")).dataset.weights is None
    assert prepare(reading, Roles("freq")).roles.count == ""
    assert prepare(reading, found.roles).roles == found.roles


def test_an_empty_last_column_is_not_the_target():
    assert guess_target(opened("a,b,remarks\n1,x,\n2,z,\n")) == "b"


@pytest.mark.parametrize(
    ("values", "task", "classes"),
    [
        ([10, 2, 10, 2], None, ("2", "10")),
        ([1, 2, 1], None, ()),
        ([0.5, 1, 0.5, 1], None, ()),
        (list(range(11)) * 2, None, ()),
        ([0, 1, None, 1, 0], None, ("0", "1")),
        ([0, 1, 0, 1], "regress", ()),
        ([0.5, 1], "classify", ("0.5", "1")),
    ],
)
def test_classes_or_numbers(values, task, classes):
    assert prepared({"x": "a", "y": values}, task=task).dataset.classes == classes


@pytest.mark.parametrize(
    ("name", "values", "aside"),
    [
        ("n", list(range(5, 17)), True),
        ("n", [n * 7 % 12 for n in range(12)], False),
        ("CustomerID", [n * 7 % 12 for n in range(12)], True),
        ("paid", [n * 7 % 12 for n in range(12)], False),
        ("shop_id", [n % 11 for n in range(12)], False),
        ("name", [f"p{n % 10}" for n in range(19)], True),
        ("name", [f"p{n % 10}" for n in range(20)], False),
        ("name", [f"p{n}" for n in range(9)], False),
        ("patient_id", [7, 3, 9, 4, 12], True),
        ("ID", list("abcde"), True),
        ("No", [1, 2, 3, 4, 5], True),
        ("room number", [7, 3, 9, 4, 12], False),
        ("shop_id", [7, 3, 9, 3, 12], False),
        ("cabin", [f"p{n}" for n in range(10)] + [None] * 30, True),
    ],
)
def test_identifiers(name, values, aside):
    columns = {name: values, "other": "a", "y": "b"}
    assert (name in prepared(columns).dataset.set_aside) == aside
    assert not prepared(columns, use=(name.upper(),)).dataset.set_aside
    assert not prepared(columns, ignore=("other",)).dataset.set_aside


@given(st.lists(st.sampled_from([0, 1, 1, 1, 2, 5]), min_size=8, max_size=16).filter(any))
def test_a_count_column_equals_repeated_rows(counts):
    rows = np.arange(len(counts))
    frame = pd.DataFrame({"id": rows, "name": [f"p{n}" for n in rows], "y": rows % 7})
    weighted = prepared(frame.assign(Freq=counts))
    repeated = prepared(frame.loc[rows.repeat(counts)])
    assert weighted.dataset.set_aside == repeated.dataset.set_aside
    assert weighted.dataset.classes == repeated.dataset.classes


@pytest.mark.parametrize(
    ("content", "roles", "message"),
    [
        ("x,y,Freq\na,b,1\nc,d,-2\n", {}, r"-2 in row 2 \(line 3\)"),
        ("x,y,w\na,b,\nc,d,2\n", {"weight": "w"}, "missing in row 1"),
        ("x,y,Freq\na,b,0\nc,d,0\n", {}, "0 in every row"),
        ("x,y,z\na,b,c\nd,e,f\n", {"weight": "x"}, "must hold numbers"),
        ("x,y\n1,2\n", {"target": "y", "weight": "y"}, "both"),
        ("x,y\n1,a\n2,b\n", {"task": "regress"}, "holds categories"),
        ("x,y\n1,\n", {"target": "y"}, "has no values"),
        ("size,y\n1,a\n", {"target": "sise"}, "Did you mean 'size'"),
        ("x,y\n1,a\n2,b\n", {"ignore": ("x",)}, "no column left"),
        ("x,y\n1,a\n1,a\n", {}, "No column looks like a target"),
        ("Dear reader\nHello\n", {}, "only one column"),
    ],
)
def test_mistakes(content, roles, message):
    with pytest.raises(UserError, match=message):
        prepare(opened(content), Roles(**roles))


@pytest.mark.parametrize("kind", [str, float])
def test_too_many_classes(kind):
    with pytest.raises(UserError, match="limit is 2,000"):
        prepared(
            {
                "x": 1,
                "y": [kind(n) * 2 if kind is float else f"p{n}" for n in range(MOST_CLASSES + 1)],
            },
            task="classify",
        )


def test_doubtful_targets_are_named():
    assert "always 'a'" in notes(prepared({"x": [1, 2], "y": "a"}))
    assert "identifier" in notes(prepared({"x": 1, "y": [f"p{n}" for n in range(12)]}))
    assert "1 row with no 'y'" in notes(prepared({"x": 1, "y": ["a", "?", "b"]}))


def test_a_test_file_keeps_the_trees_classes():
    formats = opened("x,y,n\na,2,1\nb,10,1\n").formats
    reading = read_like(Piped(b"x,y,n\na,10.0,3\na,5,1\nb,,1\n"), formats, ["y"])
    dataset = dataset_like(reading, "y", ("2", "10"), Roles(count="n"))
    assert dataset.classes == ("2", "10", "5")
    assert dataset.summarize(dataset.cases).counts.tolist() == [0, 3, 1]


def guessed(content, **roles):
    found = prepare(opened(content), Roles(**roles))
    return found.roles.target, notes(found)


@pytest.mark.parametrize(
    ("last", "why"), [(lambda n: "", "empty"), (lambda n: "x", "constant"), (str, "an identifier")]
)
def test_what_is_never_guessed_to_be_the_target(last, why):
    target, note = guessed("a,b,z\n" + "".join(f"{n % 3},{n % 2},{last(n)}\n" for n in range(12)))
    assert target == "b"
    assert f"Guessed that the target is 'b', as 'z' is {why}." in note


def test_a_guess_is_named_with_any_likelier_column():
    assert guessed("a,b\n1,x\n2,z\n")[1].startswith("Guessed that the target is 'b', the last")
    assert guessed("a,b\n1,x\n2,z\n", target="b")[1] == ""
    assert "'Survived' looks likelier" in guessed("Survived,age,port\n0,5,S\n1,9,C\n")[1]
    assert "likelier" not in guessed("class,age,Survived\n1,5,no\n2,9,yes\n")[1]
    class_first = "".join(f"{n % 2},{n}.5,{n}.1,{n}.7\n" for n in range(30))
    assert "'column 1' looks likelier" in guessed(class_first)[1]
    assert not prepare(read("golf")).notes


def test_the_roles_that_orange_marks():
    content = (
        "go\tname\tw\tskip\tx\nd\ts\tc\tc\td\nclass\t\tweight\ti\t\n1\ta\t2\t5\t1\n2\tb\t3\t6\t2\n"
    )
    found = prepare(opened(content))
    assert (found.roles.target, found.roles.weight, found.notes) == ("go", "w", ())
    assert list(found.dataset.set_aside) == ["name", "skip"]
    assert found.reading.table["x"].levels == ("1", "2")
    overruled = prepare(opened(content), Roles("x", "none", use=("skip",)))
    assert (overruled.dataset.weights, list(overruled.dataset.set_aside)) == (None, ["name"])
