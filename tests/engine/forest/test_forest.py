from collections import Counter
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from tests.engine.tables import dataset
from tui_tree.describing.outline import outline_text
from tui_tree.engine.forest.forest import grow_forest
from tui_tree.engine.forest.growing import Recipe
from tui_tree.engine.progress import Cancelled
from tui_tree.engine.settings import Algorithm, Criterion, Settings, SplitStyle

CART = Settings(Algorithm.CART, Criterion.GINI, SplitStyle.BINARY)
REGRESSION = replace(CART, criterion=Criterion.VARIANCE)


def numbers(rows, columns=4):
    random = np.random.default_rng(1)
    return {f"x{n}": random.random(rows).tolist() for n in range(columns)}


def walked(tree, attributes, row):
    node = tree.root
    while node.split:
        node = node.children[attributes[node.split.columns[0]][row] > node.split.threshold]
    counts = node.summary.counts
    return node.summary.mean if counts is None else "pqr"[counts.argmax()]


@pytest.mark.parametrize("is_regression", [False, True])
def test_the_error_is_that_of_the_trees_that_never_saw_each_row(is_regression):
    attributes, weights = numbers(50), [1 + row % 3 / 2 for row in range(50)]
    sums = [a + b for a, b in zip(attributes["x0"], attributes["x1"], strict=True)]
    outcomes = sums if is_regression else ["pqr"[int(1.5 * each)] for each in sums]
    recipe = Recipe(
        dataset(attributes, outcomes, weights), REGRESSION if is_regression else CART, 2
    )
    forest, votes = grow_forest(recipe, 12), {}
    for number in range(12):
        for row in set(range(50)) - set(recipe.sample(number).rows.tolist()):
            votes.setdefault(row, []).append(walked(forest.tree(number), attributes, row))
        loss = 0
        for row, said in votes.items():
            if is_regression:
                loss += weights[row] * (fmean(said) - outcomes[row]) ** 2
            else:
                loss += weights[row] * (max("pqr", key=Counter(said).__getitem__) != outcomes[row])
        assert forest.errors[number] == pytest.approx(loss / sum(weights[row] for row in votes))


def test_a_count_gives_the_forest_of_its_rows_repeated():
    attributes, outcomes, counts = numbers(12), list("pqqp" * 3), [3, 0, 1, 7, 2, 5] * 2

    def repeated(values):
        return np.repeat(values, counts).tolist()

    long = dataset({name: repeated(own) for name, own in attributes.items()}, repeated(outcomes))
    short = dataset(attributes, outcomes, counts=counts)
    one, other = (grow_forest(Recipe(data, CART, 2), 20) for data in (long, short))
    assert one.errors == pytest.approx(other.errors)
    assert one.importance(20) == pytest.approx(other.importance(20))
    assert outline_text(one.tree(5)) == outline_text(other.tree(5))


def test_on_noise_the_vote_is_no_better_than_chance():
    outcomes = np.random.default_rng(2).choice(list("pq"), 600).tolist()
    forest = grow_forest(Recipe(dataset(numbers(600), outcomes), CART, 2), 30)
    assert forest.errors[-1] > 0.45
    assert max(map(abs, forest.importance(30).values())) < 0.03


def test_shuffling_the_one_cause_leaves_a_guess():
    """That is wrong half the time, or misses by twice the variance."""
    attributes = numbers(1000)
    cause = np.array(attributes["x2"])
    for outcomes, method, rise in [
        (np.where(cause > 0.5, "p", "q"), CART, 1 / 2),
        (cause, replace(REGRESSION, max_depth=5), 2 / 12),
    ]:
        forest = grow_forest(Recipe(dataset(attributes, outcomes.tolist()), method, 4), 10)
        (name, found), *others = forest.importance(10).items()
        assert (name, found) == ("x2", pytest.approx(rise, rel=0.08))
        assert [each for _, each in others] == pytest.approx([0] * 3, abs=0.002)
        assert forest.roots(10) == {"x0": 0, "x1": 0, "x2": 10, "x3": 0}


def test_saving_memory_changes_nothing(monkeypatch):
    outcomes = np.random.default_rng(2).choice(list("pq"), 80).tolist()
    recipe = Recipe(dataset(numbers(80), outcomes), CART, 2)
    roomy = grow_forest(recipe, 15)
    monkeypatch.setattr("tui_tree.engine.forest.forest.CASES_TOGETHER", 200)
    monkeypatch.setattr("tui_tree.engine.forest.out_of_bag.MOST_COPIED_CELLS", 250)
    tight = grow_forest(recipe, 9)
    assert tight.errors.tolist() == roomy.errors[:9].tolist()
    assert tight.importance(9) == roomy.importance(9)
    assert outline_text(tight.tree(8)) == outline_text(roomy.tree(8))


def test_progress_rises_to_the_end_and_can_stop_the_work():
    recipe, reports = Recipe(dataset(numbers(80), list("pq") * 40), CART, 2), []
    grow_forest(recipe, 5, reports.append)
    assert np.diff(reports).min() > -1e-12
    assert reports[-1] == pytest.approx(1)

    def cancel(_done):
        raise Cancelled

    with pytest.raises(Cancelled):
        grow_forest(recipe, 5, cancel)
