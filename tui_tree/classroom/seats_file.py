"""seats.csv as the lecturer saved it, for the server and the gradebook alike."""

from pathlib import Path

import pandas as pd

from tui_tree.errors import UserError
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import read

_AS_WRITTEN = ReadOptions(header=True, totals="keep", units="keep", missing=())


def seats_table(path: Path, advice: str = "") -> pd.DataFrame:
    """Every cell as text."""
    try:
        return read(path, _AS_WRITTEN).cells().fillna("").map(str.strip)
    except UserError as error:
        raise UserError(f"{path} can't be read. {error} {advice}".rstrip()) from error
