"""A test file of training rows is no test, and one that is alike by chance or design is."""

import itertools
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tests.workspace.noise import coin_flips
from tui_tree.workspace.reopening import reopened

grow = partial(tui_tree.grow, algorithm="id3")
"""Auto finds no tree in noise, and so would have nothing to flatter."""
pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
NOISE = coin_flips()


def words(rows, seed, values=3, columns=3):
    """A small domain, in which every line comes many times."""
    random = np.random.default_rng(seed)
    cells = {f"x{n}": random.choice(list("pqrstuvwz"[:values]), rows) for n in range(columns)}
    return pd.DataFrame(cells | {"y": random.choice(["heads", "tails"], rows)})


def numbered(frame):
    return frame.assign(id=np.arange(len(frame)))


def grouped(frame):
    return frame.groupby(list(frame.columns)).size().reset_index(name="n")


def twice(frame):
    return pd.concat([frame, frame])


def resampled(frame, seed):
    return frame.sample(frac=3, replace=True, random_state=seed)


def verdicts(train, test, **options):
    """Whether the rows are called seen: with both tables in memory, and from a saved tree."""
    tree = grow(train, "y", max_depth=1, test_file=test, **options)
    saved = pickle.loads(pickle.dumps(tree))
    return not tree.evaluate()["is_test"], saved.evaluate(test)["is_training_data"]


WORDS, WIDE = words(1000, 0), words(600, 0, values=5, columns=6)
COUNTED = NOISE.assign(n=np.random.default_rng(0).integers(2, 9, len(NOISE)))
COPIES = {
    "some lines of a count file": (COUNTED, COUNTED[:100]),
    "those lines with other counts": (COUNTED, COUNTED[:100].assign(n=np.arange(2, 102))),
    "those lines with no counts": (COUNTED, NOISE[:100]),
    "some lines of a small count file": (grouped(WORDS), grouped(WORDS)[:20]),
    "a count file's rows repeated": (grouped(WORDS), WORDS),
    "training rows twice": (twice(NOISE), NOISE[:100]),
    "both twice": (twice(NOISE), twice(NOISE[:100])),
    "both twice, in words": (twice(WIDE), twice(WIDE[:100])),
    "a class oversampled": (pd.concat([NOISE, *[NOISE[NOISE.y == "heads"]] * 2]), NOISE[:100]),
    "a class oversampled, in words": (pd.concat([WIDE, WIDE[WIDE.y == "heads"]]), WIDE[:200]),
    "oversampled and then parted": (resampled(NOISE, 1)[:900], resampled(NOISE, 1)[900:]),
    "words and one more row": (WORDS, pd.concat([WORDS, words(1, 1)])),
    "words and one row fewer": (WORDS, WORDS[1:]),
    "words twice": (WORDS, twice(WORDS)),
    "most of the words": (WORDS, WORDS[:850]),
    "a few targets corrected": (NOISE, NOISE.assign(y=["heads"] * 8 + list(NOISE.y[8:]))),
    "words with a measured target": (WORDS.assign(y=range(1000)), WORDS.assign(y=range(1000))[9:]),
}


@pytest.mark.parametrize("name", COPIES)
def test_copies_are_seen(name):
    train, test = COPIES[name]
    assert verdicts(train, test, count="n" if "n" in train else None) == (True, True)


@pytest.mark.parametrize(
    ("train", "options"),
    [
        (numbered(WORDS), {}),
        (numbered(WORDS), {"ignore": "id"}),
        (WORDS.assign(name=[f"case {n}" for n in range(1000)]), {}),
        (resampled(numbered(WORDS), 0), {}),
        (numbered(WORDS).assign(n=[2, 3] * 500), {"count": "n"}),
    ],
    ids=["numbers", "ignored", "names", "oversampled", "counted"],
)
def test_alike_rows_are_known_by_their_identifiers(train, options):
    assert verdicts(train, train[-300:], **options)[0]


@pytest.mark.parametrize("form", [lambda frame: frame, numbered, grouped])
@pytest.mark.parametrize("is_exact", [False, True], ids=["noise", "exact rule"])
@pytest.mark.parametrize(("values", "columns"), [(2, 2), (3, 3), (9, 1), (4, 4), (3, 7)])
def test_fresh_rows_of_a_small_domain_are_a_test(values, columns, is_exact, form):
    for seed, rows in enumerate([30, 300, 1000, 4000]):
        frames = [words(1000, seed, values, columns), words(rows, seed + 9, values, columns)]
        train, test = (form(f.assign(y=f.x0 == "p") if is_exact else f) for f in frames)
        assert verdicts(train, test, count="n" if "n" in train else None) == (False, False)


def test_so_are_fresh_whole_numbers_under_an_exact_rule():
    random = np.random.default_rng(0)
    frames = (pd.DataFrame(random.integers(20, 70, (3000, 2)), columns=["a", "b"]) for _ in "12")
    train, test = (frame.assign(y=frame.a > frame.b) for frame in frames)
    assert verdicts(train, test) == (False, False)


TARGETS = {
    "coin": lambda x, random: random.random(len(x)) < 0.5,
    "strong effect": lambda x, random: (x.a > 1) ^ (random.random(len(x)) < 0.1),
    "rare": lambda x, random: random.random(len(x)) < 0.05,
    "grade": lambda x, random: random.integers(0, 8, len(x)),
    "measured": lambda x, random: x.a + random.normal(size=len(x)),
}


@pytest.mark.parametrize("form", [lambda frame: frame, numbered])
@pytest.mark.parametrize("runs", [1, 2, 10])
@pytest.mark.parametrize("target", TARGETS)
def test_a_replicate_of_a_design_is_a_test_and_a_copy_is_not(target, runs, form):
    design = pd.DataFrame(list(itertools.product(range(4), repeat=4)) * runs, columns=list("abcd"))
    random = np.random.default_rng(runs)
    first, second = (form(design.assign(y=TARGETS[target](design, random))) for _ in "12")
    assert verdicts(first, second) == (False, False)
    assert verdicts(first, first[::-1]) == (True, True)


@pytest.mark.parametrize("test", [None, 0.3])
@pytest.mark.parametrize("change", [twice, lambda frame: pd.concat([words(1, 1), frame])])
@pytest.mark.parametrize("frame", [WORDS, words(400, 2, 2, 2), WORDS.assign(y=WORDS.x0 == "p")])
def test_evaluate_knows_alike_rows_with_more_added(frame, change, test):
    tree = grow(frame, test=test)
    record = tree.evaluate(change(frame).astype(str))
    assert record["is_training_data"]
    if test:
        assert record["held_out"]["rows"] == 0.3 * len(frame)
        assert record["held_out"]["accuracy"] == tree.evaluate()["accuracy"]


def test_evaluate_finds_no_held_out_rows_among_fresh_ones():
    record = grow(WORDS, test=0.3).evaluate(words(1000, 1))
    assert not record["is_training_data"] and "held_out" not in record


def test_the_held_out_rows_alone_are_not_training_data():
    for frame in (NOISE, WORDS):
        tree = grow(frame, test=0.3)
        assert not tree.evaluate(frame[tree.held_out()])["is_training_data"]


@pytest.mark.parametrize(("copies", "is_seen"), [(6, False), (7, True)])
def test_the_manual_says_how_few_copies_pass(copies, is_seen):
    test = pd.concat([NOISE[:copies], coin_flips(200 - copies, 3)])
    assert verdicts(NOISE, test)[0] is is_seen


@pytest.mark.parametrize("form", [lambda frame: frame, grouped])
def test_alike_training_rows_dont_stand_in_for_held_out_ones(form):
    frame = form(words(1200, 5, values=4, columns=4))
    tree = grow(frame, "y", test=0.2, count="n" if "n" in frame else None)
    held = tree.held_out()
    trained = frame.assign(n=frame.n - held) if "n" in frame else frame[~held]
    record = tree.evaluate(trained)
    assert record["is_training_data"] and "held_out" not in record
    assert reopened(tree.model, trained).is_test_seen
    assert not reopened(tree.model, frame[1:]).is_test_seen
