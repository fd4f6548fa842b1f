"""A file's bytes become a sheet. Its content shows its format, so a pipe works like a path."""

import importlib
import io
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from lzma import LZMAError
from pathlib import Path
from typing import IO

from tui_tree.engine.progress import Progress, portion
from tui_tree.errors import UserError
from tui_tree.reading import formats
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.cells import Sheet
from tui_tree.reading.delimited import read_delimited
from tui_tree.reading.frames import parquet_cells, read_parquet
from tui_tree.reading.layout import Expected
from tui_tree.reading.limits import check_fits, check_unpacked
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.reading.records import read_json
from tui_tree.reading.statistical import read_statistical

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\x00": "lzma"}
_OLD_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_NEVER_GUESSED = ("cp1250", "cp1257", "big5hkscs")
"""chardet takes many Western tables for these, and so £12 for Ł12 and España for Espańa."""
_GLANCE = 100_000


@contextmanager
def opened(path: Path, typed: str) -> Iterator[IO[bytes]]:
    if re.match(r"[a-z]+://", typed):
        raise UserError(f"'{typed}' is an address. Download the file first, then open that.")
    try:
        with path.open("rb") as file:
            yield file
    except UserError:
        raise
    except FileNotFoundError:
        raise UserError(f"There is no file '{typed}'.{_suggestion(path)}") from None
    except IsADirectoryError:
        raise UserError(
            f"'{typed}' is a folder. Name a file inside it, or add --in-database for them all."
        ) from None
    except (OSError, ValueError) as error:
        raise UserError(f"'{typed}' can't be read: {getattr(error, 'strerror', error)}.") from error


def file_bytes(path: Path, typed: str) -> bytes:
    with opened(path, typed) as file:
        if file.seekable():
            is_parquet = file.read(len(formats.PARQUET)) == formats.PARQUET
            check_fits(file.seek(0, io.SEEK_END), parquet_cells(file) if is_parquet else None)
            file.seek(0)
        return file.read()


def read_bytes(data: bytes, options: ReadOptions, expected: Expected, progress: Progress) -> Sheet:
    data = _unpacked(data, portion(progress, 0, 0.2))
    progress = portion(progress, 0.2, 1)
    if data.startswith((formats.ZIP, formats.OLD_WORKBOOK)):
        from tui_tree.reading.workbooks import read_workbook

        return read_workbook(data, options, expected, progress)
    if data.startswith(formats.PARQUET) and data.endswith(formats.PARQUET):
        return read_parquet(data, options.old_rules)
    if format_name := formats.statistical_format(data):
        return read_statistical(data, format_name)
    formats.refuse_other_formats(data)
    try:
        data, notes = _as_utf8(data, options)
        sheet = _read_text(data, options, expected, progress)
    except UnicodeError as error:
        if options.encoding:
            raise UserError(f"The file isn't in {options.encoding}. Check --encoding.") from error
        raise UserError(f"{formats.NO_TABLE} If it is text, name its --encoding.") from error
    return replace(sheet, notes=(*notes, *sheet.notes))


def _read_text(data: bytes, options: ReadOptions, expected: Expected, progress: Progress) -> Sheet:
    if formats.ARFF.match(data):
        from tui_tree.reading.arff import read_arff

        return read_arff(data, options, progress)
    if formats.JSON.match(data):
        return read_json(data, options.old_rules)
    formats.refuse_other_formats(data)  # A web page shows only now, if it had a byte order mark.
    if b"\0\0" in data[:_GLANCE].partition(b"\n")[0]:
        raise UserError(formats.NO_TABLE)
    return read_delimited(data, options, expected, progress)


def _as_utf8(data: bytes, options: ReadOptions) -> tuple[bytes, list[Note]]:
    encoding = options.encoding or _detected(data, options.old_rules)
    if encoding.lower() in ("utf-8", "utf-8-sig", "ascii"):
        return data.removeprefix(BOM_UTF8), []
    text = data.decode(encoding)
    # A wrong guess shows in the first word that isn't ASCII.
    found = re.search(r"[^\0-\x7f]", text)
    around = text[max(found.start() - 12, 0) : found.end() + 12] if found else ""
    word = next((each for each in re.split(r'[\0- ,;|"]', around) if not each.isascii()), "")
    gives = f", which gives '{word}'" if word else ""
    advice = "If that is wrong, name its --encoding, such as cp1252 or cp1250."
    note = Note(f"Read the text as {encoding}{gives}. {advice}")
    return text.encode().removeprefix(BOM_UTF8), [] if options.encoding else [note]


def _detected(data: bytes, old_rules: bool) -> str:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=_GLANCE if data.isascii() else len(data),
        encoding_era=chardet.EncodingEra.ALL if old_rules else chardet.EncodingEra.MODERN_WEB,
        include_encodings=_OLD_ENCODINGS if old_rules else None,
        exclude_encodings=_NEVER_GUESSED,
    )
    return found["encoding"] or "utf-8"


def _suggestion(path: Path) -> str:
    beside = [other.name for other in path.parent.glob("*.*")]
    nearest = get_close_matches(path.name, [*beside, *BUNDLED], n=1, cutoff=0.7)
    if nearest:
        return f" Did you mean '{nearest[0]}'?"
    return "" if path.suffix else f" The bundled sets are {', '.join(BUNDLED)}."


def _unpacked(data: bytes, progress: Progress) -> bytes:
    packed = io.BytesIO(data)
    module = next((name for mark, name in _COMPRESSIONS.items() if data.startswith(mark)), None)
    try:
        stream = importlib.import_module(module).open(packed) if module else _zipped_table(packed)
        if stream is None:
            return data
        unpacked = io.BytesIO()
        while piece := stream.read(2**22):
            unpacked.write(piece)
            check_unpacked(unpacked.tell(), len(data))
            progress(packed.tell() / len(data))
        return unpacked.getvalue()
    except (OSError, EOFError, RuntimeError, LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(
            f"The file is damaged or cut short, so it can't be unpacked: {error}"
        ) from error


def _zipped_table(packed: io.BytesIO) -> IO[bytes] | None:
    """The one file in a zip archive. None for anything else, a workbook included."""
    if packed.read(len(formats.ZIP)) != formats.ZIP:
        return None
    archive = zipfile.ZipFile(packed)
    check_unpacked(sum(member.file_size for member in archive.infolist()), len(packed.getvalue()))
    names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    if "content.xml" in names or any(name.startswith("xl/") for name in names):
        return None
    formats.refuse_zipped_documents(names)
    if len(names) != 1:
        raise UserError(
            f"The archive holds {len(names)} files. Unpack it, and open the one you want."
        )
    return archive.open(names[0])
