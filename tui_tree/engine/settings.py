"""The choices that decide how splits are scored and trees are grown."""

from dataclasses import dataclass
from enum import StrEnum


class Criterion(StrEnum):
    ENTROPY = "entropy"
    GAIN_RATIO = "gain-ratio"
    GINI = "gini"
    ERROR = "error"
    VARIANCE = "variance"


class SplitStyle(StrEnum):
    MULTIWAY = "multiway"
    BINARY = "binary"


class Gaps(StrEnum):
    """Where a case with a missing value goes: down one branch, or down all of them in part."""

    BRANCH = "branch"
    FRACTIONS = "fractions"


class Chance(StrEnum):
    """Whether growth may choose a category whose gain is largely what chance would give."""

    ALLOW = "allow"
    SKIP = "skip"


class Algorithm(StrEnum):
    AUTO = "auto"
    ID3 = "id3"
    C45 = "c45"
    CART = "cart"
    LOOKAHEAD = "lookahead"


class Pruning(StrEnum):
    NONE = "none"
    CV = "cv"
    CV_1SE = "cv-1se"
    PESSIMISTIC = "pessimistic"
    REDUCED_ERROR = "reduced-error"

    @property
    def is_by_folds(self) -> bool:
        return self in (Pruning.CV, Pruning.CV_1SE)


@dataclass(frozen=True)
class Scoring:
    """All that a ranking depends on, besides its rows."""

    criterion: Criterion = Criterion.ENTROPY
    splits: SplitStyle = SplitStyle.MULTIWAY
    min_leaf: float = 0.0
    algorithm: Algorithm = Algorithm.ID3
    gaps: Gaps = Gaps.BRANCH
    chance: Chance = Chance.ALLOW

    @property
    def spreads_gaps(self) -> bool:
        return self.gaps is Gaps.FRACTIONS


@dataclass(frozen=True)
class Settings:
    algorithm: Algorithm = Algorithm.ID3
    criterion: Criterion = Criterion.ENTROPY
    splits: SplitStyle = SplitStyle.MULTIWAY
    max_depth: int | None = None
    min_leaf: float = 0.0
    min_gain: float = 0.0
    prune: Pruning = Pruning.NONE
    test: float = 0.0
    """The share of cases held out."""
    seed: int = 0
    laplace: bool = False
    test_where: str | None = None
    """In place of a share, the condition that the held-out rows meet."""
    shrinkage: float = 0.0
    focus: str | None = None
    cutoff: float | None = None
    payoff: tuple[tuple[str, str, float], ...] = ()
    max_leaves: int | None = None
    gaps: Gaps = Gaps.BRANCH
    chance: Chance = Chance.ALLOW
    given: tuple[str, ...] = ()
    """Under auto, the settings that it would decide, but that the user has."""
    chosen: tuple[str, ...] = ()
    """The settings that hold what auto chose. They say nothing of other rows."""

    @property
    def holds_out(self) -> tuple[float, int] | str | None:
        """All that decides which rows are held out; None if none are."""
        return self.test_where or ((self.test, self.seed) if self.test else None)

    @property
    def leaf_limit(self) -> int | None:
        """The most leaves that the user allows."""
        return None if "max_leaves" in self.chosen else self.max_leaves

    @property
    def scoring(self) -> Scoring:
        return Scoring(
            self.criterion, self.splits, self.min_leaf, self.algorithm, self.gaps, self.chance
        )
