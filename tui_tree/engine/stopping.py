"""Why a grown tree's impure leaves were left as they are."""

from collections import Counter

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.grow import Stop, is_open, why_stop
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.ranking import rank
from tui_tree.engine.settings import Algorithm, Settings
from tui_tree.engine.tree import Tree

MOST_RANKED = 100


def leaf_stops(
    dataset: Dataset, tree: Tree, settings: Settings, progress: Progress = unwatched, below: int = 0
) -> Counter[Stop | None]:
    """How many of the impure leaves under a node each reason stopped.

    Of those that need a ranking to tell, only the largest get one. The rest count as None.
    """
    stops: Counter[Stop | None] = Counter()
    unexplained = []
    for number in tree.leaves:
        node = tree.nodes[number]
        if node.summary.is_pure or not below <= number < tree.ends[below]:
            continue
        if node.pruned:
            stops[Stop.PRUNED] += 1
        elif not is_open(node.summary, tree.depths[number], settings):
            stops[Stop.MAX_DEPTH] += 1
        elif settings.algorithm is Algorithm.LOOKAHEAD:
            stops[Stop.NO_HELP] += 1
        else:
            unexplained.append(number)
    if dataset.is_in_database:  # A ranking for each would cost more than growing did.
        return stops + Counter([None] * len(unexplained))
    unexplained.sort(key=lambda number: -tree.nodes[number].summary.size)
    ranked = set(unexplained[:MOST_RANKED])
    stops.update([None] * (len(unexplained) - len(ranked)))
    flow = tree.flow(dataset.table, dataset.cases) if ranked else ()
    for done, (number, cases) in enumerate(each for each in flow if each[0] in ranked):
        watch = portion(progress, done / len(ranked), (done + 1) / len(ranked))
        ranking = rank(dataset, cases, settings.scoring, watch)
        # A leaf that could be split lost its room to splits that were then pruned.
        stops[
            why_stop(ranking, tree.depths[number], settings, len(tree.leaves)) or Stop.PRUNED
        ] += 1
    return stops
