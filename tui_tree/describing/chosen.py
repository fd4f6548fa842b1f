"""What grew a tree, what auto chose, and what looking ahead found, in words."""

from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.algorithms.auto import unchosen
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.settings import Algorithm, Chance, Criterion, Pruning, Settings, SplitStyle
from tui_tree.engine.tuning import FEWEST_CASES, is_too_small
from tui_tree.text import count, leaves_text


def algorithm_name(settings: Settings) -> str:
    """ID3 predicts only classes, so its way of growing goes by another name for a number."""
    is_id3_for_numbers = (
        settings.algorithm is Algorithm.ID3 and settings.criterion is Criterion.VARIANCE
    )
    return "greedy splitting" if is_id3_for_numbers else str(settings.algorithm)


def method_text(settings: Settings) -> str:
    """Without what auto chose, which it chooses afresh each time."""
    settings, is_auto = unchosen(settings), settings.algorithm is Algorithm.AUTO
    limits = {
        f"{settings.splits} splits": "splits" in settings.given,
        f"gaps {settings.gaps}": settings.gaps is not ALGORITHMS[settings.algorithm].defaults.gaps,
        f"chance {settings.chance}": settings.chance is Chance.SKIP or "chance" in settings.given,
        f"max depth {settings.max_depth}": settings.max_depth is not None,
        f"min leaf {count(settings.min_leaf)}": settings.min_leaf,
        f"min gain {settings.min_gain:g}": settings.min_gain,
        f"max leaves {settings.max_leaves}": settings.max_leaves,
        f"shrinkage {count(settings.shrinkage)}": settings.shrinkage,
        "unpruned" if settings.prune is Pruning.NONE else f"{settings.prune} pruning": (
            not is_auto or "prune" in settings.given
        ),
    }
    how = ", ".join([settings.criterion, *(text for text, applies in limits.items() if applies)])
    return f"{algorithm_name(settings)} ({how})"


def chosen_text(settings: Settings, dataset: Dataset, sample: str = "") -> str:
    """Empty if there is nothing to say. `sample` names the rows that chose, if not all did."""
    if settings.algorithm is Algorithm.AUTO and is_too_small(dataset):
        return f"Under {FEWEST_CASES} rows are too few to validate, so auto grew the textbook tree."
    if sample and settings.prune.is_by_folds:
        return f"{choices_text(settings, sample)} Pruning's folds are of {sample}.".lstrip()
    return choices_text(settings, sample)


def choices_text(settings: Settings, sample: str = "") -> str:
    is_binary, shrinkage = settings.splits is SplitStyle.BINARY, settings.shrinkage
    texts = {
        "max_leaves": leaves_text(settings.max_leaves or 0),
        "splits": "two-way splits" if is_binary else "a branch per value",
        "shrinkage": f"shrinkage {count(shrinkage)}" if shrinkage else "no shrinkage",
    }
    chosen = [text for name, text in texts.items() if name in settings.chosen]
    if not chosen:
        return ""
    listed = " and ".join(filter(None, [", ".join(chosen[:-1]), chosen[-1]]))
    least = f", with min leaf {count(settings.min_leaf)}" if "min_leaf" in settings.chosen else ""
    skips = "chance" in settings.chosen and settings.chance is Chance.SKIP
    skipping = " It skips gains by chance (?)." if skips else ""
    return f"By cross-validation{sample and f' on {sample}'}, auto chose {listed}{least}.{skipping}"


def found_text(settings: Settings, is_proven: bool, sample: str = "") -> str:
    """Empty unless the tree is just as looking ahead left it."""
    if settings.algorithm is not Algorithm.LOOKAHEAD or settings.prune is not Pruning.NONE:
        return ""
    best = "is proven the best" if is_proven else "is the best found"
    rows = sample or "the training rows"
    return f"Within these limits, it {best} for {rows}, to depth {settings.max_depth}."
