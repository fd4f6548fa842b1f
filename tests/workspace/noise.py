"""Tables whose target is a coin flip, so that an honest figure is 50%."""

import math

import numpy as np
import pandas as pd


def coin_flips(rows=400, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            **{name: random.normal(size=rows).round(4) for name in "abc"},
            "kind": random.choice([f"k{n}" for n in range(40)], rows),
            "year": random.integers(2021, 2025, rows),
            "w": random.integers(200, 2000, rows),
            "y": random.choice(["heads", "tails"], rows),
        }
    )


def is_chance(accuracy, cases):
    """Within 3.5 standard errors above a half; uneven weights need `cases` to be their worth."""
    return accuracy <= 0.5 + 3.5 * 0.5 / math.sqrt(cases)
