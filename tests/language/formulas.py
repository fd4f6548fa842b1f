"""A small table with gaps, and formulas on it with what pandas makes of them."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

_random = np.random.default_rng(3)
_ROWS = 60


def _moments():
    seconds = _random.integers(-(10**8), 18 * 10**8, _ROWS)
    return pd.to_datetime(seconds, unit="s")


FRAME = pd.DataFrame(
    {
        "a": _random.integers(-3, 6, _ROWS) * 1.0,
        "b": _random.integers(-2, 3, _ROWS) / 2,
        "unit price": _random.integers(1, 900, _ROWS) / 8,
        "city": _random.choice(["Oslo", "O'Neil, Town", "Bern"], _ROWS),
        "member": _random.choice(["True", "False"], _ROWS),
        "day": _moments(),
        "due": _moments(),
    }
)
FRAME = FRAME.mask(_random.random(FRAME.shape) < 0.12)


def _known(values, column):
    return values.astype("boolean").mask(column.isna())


def _above(column, bound):
    return _known(column > bound, column)


FORMULAS = {
    "a + b * 2 - 1": lambda f: f.a + f.b * 2 - 1,
    "(a + b) / b": lambda f: (f.a + f.b) / f.b,
    "a - (b - 1) - -a": lambda f: f.a - (f.b - 1) + f.a,
    "-a^2 + 1/2": lambda f: -(f.a**2) + 0.5,
    "Unit Price / a ** 3": lambda f: f["unit price"] / f.a**3,
    'log(a) + sqrt("unit price") + abs(b)': lambda f: (
        np.log(f.a) + f["unit price"] ** 0.5 + f.b.abs()
    ),
    "sqrt(log(a) - 1)": lambda f: np.sqrt(np.log(f.a) - 1),
    "a > 1": lambda f: _above(f.a, 1),
    "a != b * 2": lambda f: _known(f.a != f.b * 2, f.a + f.b),
    "a > 1 and b > 0": lambda f: _above(f.a, 1) & _above(f.b, 0),
    "a > 1 or not b > 0": lambda f: _above(f.a, 1) | ~_above(f.b, 0),
    "(a > 1) / ((b > 0) + 1)": lambda f: _above(f.a, 1) * 1.0 / (_above(f.b, 0) * 1.0 + 1),
    "0 < a <= 3": lambda f: _known(f.a.between(0.1, 3), f.a),
    "a > 1 or missing": lambda f: (f.a > 1) | f.a.isna(),
    "city is missing": lambda f: f.city.isna(),
    'city in oslo, "O\'Neil, Town" and member': lambda f: (
        _known(f.city != "Bern", f.city) & _known(f.member == "True", f.member)
    ),
    "city != Bern": lambda f: _known(f.city != "Bern", f.city),
    "year(day)": lambda f: f.day.dt.year,
    "month(day)": lambda f: f.day.dt.month,
    "weekday(day)": lambda f: f.day.dt.day_of_week + 1,
    "hour(day)": lambda f: f.day.dt.hour,
    "due - day": lambda f: (f.due - f.day) / pd.Timedelta(days=1),
    "day < due": lambda f: _known(f.day < f.due, f.due - f.day),
    "day >= 2000-01-31": lambda f: _known(f.day >= "2000-01-31", f.day),
}


def formulas():
    def longer(parts):
        both = st.tuples(parts, st.sampled_from([*"+-*/<>="]), parts)
        return both.map(lambda each: "({} {} {})".format(*each)) | st.tuples(
            st.sampled_from(["-({})", "log({})", "({})^2", "({} - 1.5)", "(not {} > 0)"]), parts
        ).map(lambda each: each[0].format(each[1]))

    leaves = ["a", "b", "unit price", "hour(day)", "(city = Oslo)", "(due - day)"]
    return st.recursive(st.sampled_from(leaves), longer, max_leaves=4)
