"""The data sets that come with the program."""

from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the sets inside the package; a checkout holds them beside it.
FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


@dataclass(frozen=True)
class BundledSet:
    name: str
    teaches: str
    note: str | None = None

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.csv"


BUNDLED = {
    bundled.name: bundled
    for bundled in (
        BundledSet("golf", "The textbook example: 14 days you can check by hand"),
        BundledSet("titanic", "Who survived? The best question differs by branch"),
        BundledSet(
            "mushroom",
            "One attribute of 22 tells nearly everything",
            "These are hypothetical samples for teaching, and no guide to eating mushrooms.",
        ),
        BundledSet("iris", "Cuts on numbers separate three species"),
        BundledSet("penguins", "Numbers, categories and missing values together"),
        BundledSet("golf_numeric", "The same 14 days with numbers: where to cut?"),
        BundledSet(
            "writeoff",
            "Loan write-offs: a gain worked step by step",
            "The book prints gains of 0.37 and 0.13 because it cuts the parent's entropy to 0.99.",
        ),
        BundledSet("cars", "A numeric target: splits that reduce variance"),
        BundledSet("restaurant", "Wait for a table? 12 evenings, and a small tree"),
        BundledSet("watermelon", "17 melons with missing values, to work by hand"),
        BundledSet(
            "carseats",
            "A full tree overfits: prune it, or grow a forest",
            "These are simulated sales of car seats. High is more than 8,000 sold at a store.",
        ),
        BundledSet("hitters", "Baseball salaries: a regression tree to prune"),
    )
}


def bundled_set(source: str) -> BundledSet | None:
    """The set that a name stands for, unless a file has that name."""
    bundled = BUNDLED.get(source.lower())
    return None if bundled is None or Path(source).is_file() else bundled
