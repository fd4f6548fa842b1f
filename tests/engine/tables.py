"""Datasets made straight from lists, with no reading in between."""

import numpy as np
from hypothesis import strategies as st

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.settings import Criterion, Scoring, SplitStyle
from tui_tree.engine.table import Column, Kind, Table


def column(name, values):
    if not any(isinstance(value, str) for value in values[:1000]):
        return Column(name, Kind.NUMERIC, np.array(values, dtype=float))
    levels = sorted({value for value in values if value is not None})
    code_of = {level: code for code, level in enumerate([*levels, None])}
    codes = np.array([code_of[value] for value in values], np.min_scalar_type(len(levels)))
    return Column(name, Kind.CATEGORICAL, codes, tuple(levels))


def dataset(attributes, outcomes, weights=None, counts=None):
    columns = tuple(column(name, values) for name, values in attributes.items())
    target = column("y", outcomes)
    counts = None if counts is None else np.array(counts, dtype=int)
    weights = counts if weights is None else weights
    weights = None if weights is None else np.array(weights, dtype=float)
    return Dataset(
        Table((*columns, target), len(outcomes)), target, columns, weights, counts=counts
    )


@st.composite
def problems(draw, weights=(0, 0.1, 0.7, 1, 2, 30), most_rows=45):
    """Attributes, outcomes, weights and a scoring, with gaps and many ties."""
    length = draw(st.integers(1, most_rows))

    def cells(values):
        return draw(st.lists(values, min_size=length, max_size=length))

    attributes = {
        "few": cells(st.sampled_from([None, -1.0, 0.0, 2.5])),
        "many": cells(st.none() | st.integers(-40, 40).map(lambda n: n / 7)),
        "whole": cells(st.integers(0, 1000).map(float)),
        "word": ["a", *cells(st.sampled_from([None, *"abcde"]))[1:]],
    }
    criterion = draw(st.sampled_from(Criterion))
    if criterion is Criterion.VARIANCE:
        offset = draw(st.sampled_from([0, 1e9]))
        outcomes = cells(st.integers(-20, 20).map(lambda n: offset + n / 4))
    else:
        outcomes = cells(st.sampled_from(draw(st.sampled_from(["pq", "pqr", "pqrstu"]))))
    row_weights = [1, *cells(st.sampled_from(weights))[1:]] if draw(st.booleans()) else None
    splits = draw(st.sampled_from(SplitStyle))
    return (
        attributes,
        outcomes,
        row_weights,
        Scoring(criterion, splits, draw(st.sampled_from([0, 0, 3]))),
    )
