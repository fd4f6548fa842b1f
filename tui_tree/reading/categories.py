"""Categories: which texts are missing, which spellings are the same value, and their order."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from tui_tree.reading.cell_parser import known_words, whole_number
from tui_tree.reading.options import ColumnFormat

MISSING = (
    *("?", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "null", "NULL", "Null", "<NA>", "NaT"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#NV", "#WERT!", "#ERROR!", "\\N"),
)
_SHORT_WORDS = frozenset({"no", "ok", "on", "up", "in", "ja", "si", "sí", "да"})
_CAPITAL_WORDS = frozenset({"NO", "OK", "YES", "LOW", "MED", "MID", "BAD", "OFF", "OLD", "NEW"})
_PLAIN_NUMBER = re.compile(r"-?[0-9]++(?:\.[0-9]++)?")
_GENOTYPE = re.compile(r"(?:(.)\1)+")


def in_any_case(texts: Sequence[str], words: Mapping[str, str]) -> list[str]:
    return list(map(words.get, map(str.lower, texts), texts))


def words_of(format_: ColumnFormat) -> dict[str, str]:
    """What `read_category` needs, to read a text as an earlier column would have."""
    return known_words((*format_.any_case, *format_.numerals), format_.boolean)


def in_order(levels: Iterable[str]) -> list[str]:
    """As text, unless all are numbers."""
    ordered = sorted(levels)
    return sorted(ordered, key=float) if all(map(_PLAIN_NUMBER.fullmatch, ordered)) else ordered


def numerals_among(levels: Iterable[str]) -> tuple[str, ...]:
    """The levels that another spelling of their number can mean: not 7, if there is a 007."""
    numbers = {level: whole_number(level) for level in levels if level[0] <= "9"}
    uses = Counter(numbers.values())
    return tuple(sorted(level for level, n in numbers.items() if n and uses[n] == 1))


def with_full_stops(texts: Iterable[str], classes: Iterable[str]) -> dict[str, str]:
    """The class that each text is but for a full stop at the end, as C4.5's files have."""
    known = {name.lower(): name for name in classes}
    others = ((text, text.lower()) for text in texts if text and text.lower() not in known)
    stopped = ((text, low[:-1] if low[-1] == "." else low + ".") for text, low in others)
    return {text: known[other] for text, other in stopped if other in known}


def is_word(lowered: str) -> bool:
    """Whether letter case is an accident. In a code, such as Aa, A/a or AaBb, it has a meaning."""
    if len(lowered) <= 2:
        return lowered in _SHORT_WORDS
    if len(lowered) <= 4 and len(set(filter(str.isalpha, lowered))) < 2:
        return False
    return lowered != lowered.upper() and not (
        lowered[0] == lowered[1] and _GENOTYPE.fullmatch(lowered)
    )


def usual_missing(texts: Collection[str]) -> tuple[str, ...]:
    """The texts that mean missing in a column. Beside EU and US, NA is a place."""
    others = set(texts).difference(MISSING, ("",))
    if not all(len(text) <= 5 and text.isalnum() and text.isupper() for text in others):
        return MISSING
    lengths = {len(text) for text in others - _CAPITAL_WORDS}
    if 2 in lengths or (3 in lengths and not others & _CAPITAL_WORDS):
        return tuple(marker for marker in MISSING if marker != "NA")
    return MISSING


def commonest_spellings(
    texts: Sequence[str], counts: Callable[[], Iterable[float]]
) -> dict[str, str]:
    """For each word in lower case, the spelling that stands for all of its spellings."""
    words = {lowered: text for text in texts if is_word(lowered := text.lower())}
    levels = in_any_case(texts, words)
    if rivals := {text.lower() for text, level in zip(texts, levels, strict=True) if text != level}:
        uses: defaultdict[str, float] = defaultdict(float)
        for text, count in zip(texts, counts(), strict=True):
            if text.lower() in rivals:
                uses[text] += count
        for text in sorted(uses, key=lambda text: (uses[text], text.istitle(), text)):
            words[text.lower()] = text
    return words


def lookalikes(levels: Iterable[str]) -> Mapping[str, list[str]]:
    """Groups of levels that stay apart, though a slip of the hand may be all that parts them."""
    groups: dict[str, list[str]] = {}
    for level in levels:
        plain = " ".join(unicodedata.normalize("NFKC", level).replace("’", "'").split())
        groups.setdefault(plain.lower().rstrip(".,;"), []).append(level)
    return {plain: group for plain, group in groups.items() if len(group) > 1}
