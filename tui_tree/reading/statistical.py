"""SPSS, Stata and SAS files."""

import io
from dataclasses import replace
from importlib.util import find_spec

from tui_tree.errors import UserError
from tui_tree.reading.cells import Sheet, text_of
from tui_tree.reading.frames import read_frame
from tui_tree.reading.limits import check_unpacked
from tui_tree.reading.options import Note

_PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}


def read_statistical(data: bytes, format_name: str) -> Sheet:
    program = _PROGRAMS[format_name]
    if not find_spec("pyreadstat"):
        raise UserError(
            f'{program} files need pyreadstat. In a checkout of tui-tree: pip install ".[stats]"'
        )
    import pyreadstat

    read = getattr(pyreadstat, f"read_{format_name}")
    try:
        about = read(io.BytesIO(data), metadataonly=True)[1]
        check_unpacked(2 * (about.number_rows or 0) * about.number_columns, len(data))
        frame, about = read(io.BytesIO(data))
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        UnicodeError,
        OverflowError,
    ) as error:
        raise UserError(f"The {program} file can't be read: {error}") from error
    notes = []
    for name, labels in about.variable_value_labels.items():
        values = frame[name].dropna().unique().tolist()
        labelled = [value for value in values if value in labels]
        # An age may have a label for 99 alone, and a scale for its two ends.
        if 2 * len(labelled) > len(values):
            texts = {value: labels.get(value, text_of(value)) for value in values}
            frame[name] = frame[name].map(texts).astype("category")
        elif labelled:
            text = (
                f"'{name}' has labels for only a few values, such as '{labels[labelled[0]]}' for "
                f"{text_of(labelled[0])}, so it keeps its values. Name any gaps with --missing."
            )
            notes.append(Note(text, name))
    sheet = read_frame(frame)
    return replace(sheet, notes=(*sheet.notes, *notes))
