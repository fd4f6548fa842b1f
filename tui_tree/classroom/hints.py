"""How to start on a question. A hint holds no score, so it never gives the answer."""

from tui_tree.classroom.questions import Question, Topic
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.engine.settings import Criterion
from tui_tree.language.labels import label
from tui_tree.text import count


def hint(question: Question) -> str:
    if question.topic is Topic.IMPURITY:
        return _for_impurity(question)
    if question.topic is Topic.GAIN:
        return _for_gain(question)
    if question.topic is Topic.PREDICTION:
        first = " and ".join(question.tree.columns[:1])
        return (
            f"Start at the top, and take the branch that fits the row's {first}. Go on down until "
            f"there are no more branches. Only that leaf's {question.statistic} counts."
        )
    name = IMPURITY_NAMES[question.criterion]
    text = (
        f"The {name} before is the same for every choice, so compare what is left after each: its "
        f"branches' {name}, weighted by their rows. A large branch that is nearly pure helps most."
    )
    is_ratio = question.criterion is Criterion.GAIN_RATIO
    return text + " Many small branches lower the ratio." if is_ratio else text


def _for_impurity(question: Question) -> str:
    node = question.view.ranking.summary
    if node.counts is None:
        return "The variance is a mean: share out the sum of squared distances among the rows."
    code = int(node.counts.nonzero()[0][0])
    share = f"{count(node.counts[code])}/{count(node.size)}"
    terms = {
        Criterion.ENTROPY: f"−{share} × log2({share})",
        Criterion.GINI: f"{share} × (1 − {share})",
    }
    if question.criterion not in terms:
        return "Find the commonest class. The rows of every other class are the mistakes."
    return (
        f"{question.tree.classes[code]} has p = {share}, so its term is "
        f"{terms[question.criterion]}. Add such a term for each other class."
    )


def _for_gain(question: Question) -> str:
    name, trial = IMPURITY_NAMES[question.criterion], question.trials[0]
    share = f"{count(trial.branches[0].size)}/{count(trial.parent.size)}"
    text = (
        f"Multiply each branch's {name} by its share of the rows, which for "
        f"{label(trial.split.branches[0])} is {share}. Add those up, and take that from the {name} "
        "before the split."
    )
    is_ratio = question.criterion is Criterion.GAIN_RATIO
    return text + " Then divide by the entropy of those shares." if is_ratio else text
