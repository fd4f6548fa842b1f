"""The choices that decide how splits are scored and trees are grown."""

from dataclasses import dataclass
from enum import StrEnum


class Criterion(StrEnum):
    ENTROPY = "entropy"
    GAIN_RATIO = "gain-ratio"
    GINI = "gini"
    VARIANCE = "variance"


class SplitStyle(StrEnum):
    MULTIWAY = "multiway"
    BINARY = "binary"


class Algorithm(StrEnum):
    ID3 = "id3"
    C45 = "c45"
    CART = "cart"


class Pruning(StrEnum):
    NONE = "none"
    CV = "cv"
    PESSIMISTIC = "pessimistic"


@dataclass(frozen=True)
class Scoring:
    """All that a ranking depends on, besides its rows."""

    criterion: Criterion = Criterion.ENTROPY
    splits: SplitStyle = SplitStyle.MULTIWAY
    min_leaf: float = 0.0
    c45_guards: bool = False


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

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.criterion, self.splits, self.min_leaf, self.algorithm is Algorithm.C45)


PRESETS = {
    Algorithm.ID3: Settings(),
    Algorithm.C45: Settings(
        Algorithm.C45, Criterion.GAIN_RATIO, min_leaf=2, prune=Pruning.PESSIMISTIC
    ),
    Algorithm.CART: Settings(Algorithm.CART, Criterion.GINI, SplitStyle.BINARY, prune=Pruning.CV),
}
