"""Many shares at once, and 95% intervals for them or for means. NaN stands where there is none."""

import numpy as np

from tui_tree.engine.table import Floats

Z = 1.959963984540054
FEWEST_FOR_A_MEAN = 3
# Student's quantile, as a series in 1 / (degrees of freedom). At two it is 0.8% short.
_STUDENT = (
    (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
    (Z**3 + Z) / 4,
    Z,
)


def ratios(parts: Floats, wholes: Floats | float) -> Floats:
    return np.asarray(parts / np.where(wholes > 0, wholes, np.nan))


def share_interval(shares: Floats, cases: Floats) -> tuple[Floats, Floats]:
    """Wilson's."""
    pull = Z**2 / np.where(cases > 0, cases, np.nan)
    middle = (shares + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * np.maximum(shares * (1 - shares), 0) + pull**2 / 4) / (1 + pull)
    # Rounding must not leave a share of 0 or 1 outside its own interval.
    return np.clip(middle - margin, 0, shares), np.clip(middle + margin, shares, 1)


def mean_interval(means: Floats, variances: Floats, cases: Floats) -> tuple[Floats, Floats]:
    """Student's, from population variances."""
    freedom = np.where(cases >= FEWEST_FOR_A_MEAN - 1e-9, cases - 1, np.nan)
    margin = np.polyval(_STUDENT, 1 / freedom) * np.sqrt(variances / freedom)
    return means - margin, means + margin
