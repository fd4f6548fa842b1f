"""The segment table as CSV."""

import pandas as pd

from tui_tree.export.segments import segments
from tui_tree.export.spreadsheet import to_csv
from tui_tree.model import Model


def write(model: Model) -> str:
    return to_csv(pd.DataFrame(segments(model).columns()))
