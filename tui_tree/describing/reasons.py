"""The engine's verdicts, in words."""

from collections import Counter

from tui_tree.engine.grow import Stop
from tui_tree.engine.ranking import Entry, Obstacle
from tui_tree.engine.settings import Criterion, Settings
from tui_tree.language.labels import split_summary
from tui_tree.text import count, leaves_text

SCORE_NAMES = {
    Criterion.ENTROPY: "Information gain",
    Criterion.GAIN_RATIO: "Gain ratio",
    Criterion.GINI: "Gini gain",
    Criterion.ERROR: "Error reduction",
    Criterion.VARIANCE: "Variance reduction",
}
IMPURITY_NAMES = {
    Criterion.ENTROPY: "entropy",
    Criterion.GAIN_RATIO: "entropy",
    Criterion.GINI: "Gini",
    Criterion.ERROR: "error",
    Criterion.VARIANCE: "variance",
}
_OBSTACLES = {
    Obstacle.ONE_VALUE: "one value here",
    Obstacle.TOO_SMALL: "a branch would be too small",
    Obstacle.BELOW_AVERAGE: "gain below average",
    Obstacle.BY_CHANCE: "skipped",
}


def score_name(criterion: Criterion) -> str:
    """As it is written inside a sentence."""
    return SCORE_NAMES[criterion].lower().replace("gini", "Gini")


def why_no_split(entry: Entry) -> str:
    return _OBSTACLES.get(entry.obstacle or Obstacle.ONE_VALUE, _OBSTACLES[Obstacle.ONE_VALUE])


def cannot_split_text(entry: Entry) -> str:
    return f"{entry.name} can't split this node: {why_no_split(entry)}."


def best_split_text(entry: Entry) -> str:
    """An attribute's best split in a few words, or why it has none."""
    if entry.ways > 2:
        return f"{entry.ways:,} branches"
    return split_summary(entry.split) if entry.split else why_no_split(entry)


def remarks(entry: Entry) -> list[str]:
    """What else to know about an attribute's place in a ranking."""
    possible = {
        f"set aside, {entry.set_aside}": entry.set_aside,
        _OBSTACLES[Obstacle.BELOW_AVERAGE]: entry.obstacle is Obstacle.BELOW_AVERAGE,
        _OBSTACLES[Obstacle.BY_CHANCE]: entry.obstacle is Obstacle.BY_CHANCE,
        "tie": entry.tied,
        "a higher cut ties": entry.tied_cut and entry.score,
        "heuristic grouping": entry.heuristic,
    }
    return [text for text, applies in possible.items() if applies]


def stop_text(stop: Stop, settings: Settings) -> str:
    return {
        Stop.EMPTY: "No training row reaches this node.",
        Stop.PURE: "Pure: the target is the same in every row, so nothing can gain.",
        Stop.NOTHING_DIFFERS: "These rows agree on every attribute, so no split can part them.",
        Stop.ONLY_SET_ASIDE: "Only attributes that are set aside could part these rows.",
        Stop.MIN_LEAF: f"Any split would leave {_too_few(settings)} in a branch.",
        Stop.NO_GAIN: "No split gains anything here, though a pair of attributes might.",
        Stop.BY_CHANCE: "The only gains here are largely chance, and those are skipped.",
        Stop.MAX_DEPTH: f"Growth stops here, at the depth limit of {settings.max_depth}.",
        Stop.MIN_GAIN: f"Growth stops here: no split scores {settings.min_gain:g} or more.",
        Stop.MAX_LEAVES: f"Growth stops here, {_at_size(settings)}.",
        Stop.PRUNED: "Pruned: a split here wasn't expected to help. X then Space shows why.",
    }[stop]


def _too_few(settings: Settings) -> str:
    return f"under {count(settings.min_leaf)} rows" if settings.min_leaf else "only parts of rows"


def _at_size(settings: Settings) -> str:
    limit = settings.leaf_limit
    return f"at the limit of {leaves_text(limit)}" if limit else "at the size that auto chose"


def impure_text(stops: Counter[Stop | None], settings: Settings, brief: bool = False) -> str:
    """Why growth stopped at the leaves that aren't pure: if `brief`, only the commonest reason."""
    where = {
        Stop.NOTHING_DIFFERS: "where the rows agree on every attribute",
        Stop.ONLY_SET_ASIDE: "where only attributes that are set aside differ",
        Stop.MIN_LEAF: f"where a branch would have {_too_few(settings)}",
        Stop.NO_GAIN: "where no split gains, though a pair of attributes might",
        Stop.BY_CHANCE: "where the only gains are largely chance",
        Stop.MAX_DEPTH: f"at the depth limit of {settings.max_depth}",
        Stop.MIN_GAIN: f"where no split scores {settings.min_gain:g}",
        Stop.MAX_LEAVES: _at_size(settings),
        Stop.PRUNED: "where pruning cut back",
        Stop.NO_HELP: "where looking ahead found no split that helps",
    }
    known = [(number, where[stop]) for stop, number in stops.most_common() if stop]
    if not known:
        return ""
    start = f"{leaves_text(stops.total())} {'is' if stops.total() == 1 else 'are'} not pure"
    if len(stops) == 1:
        return f"{start}: growth stopped {known[0][1]}."
    parts = [f"{number:,} {text}" for number, text in known[: 1 if brief else None]]
    parts += [f"{stops[None]:,} not looked into"] if stops[None] and not brief else []
    return f"{start}: {'; '.join(parts)}."
