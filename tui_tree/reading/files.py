"""A file's bytes become a sheet. Its content shows its format, so a pipe works like a path."""

import importlib
import io
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from difflib import get_close_matches
from lzma import LZMAError
from pathlib import Path
from typing import IO

from tui_tree.engine.progress import Progress, portion
from tui_tree.errors import UserError
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.cells import Sheet
from tui_tree.reading.delimited import read_delimited
from tui_tree.reading.frames import BETWEEN_DOCUMENTS, read_json, read_parquet
from tui_tree.reading.layout import Expected
from tui_tree.reading.options import ReadOptions

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\x00": "lzma"}
_ZIP, _OLD_WORKBOOK, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_ARFF = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\b", re.IGNORECASE)
_JSON = re.compile(BETWEEN_DOCUMENTS.encode() + rb'(?:\{\s*["}]|\[\s*[\[{\]])')
_DOCUMENT = re.compile(
    rb"\s*(?:<[!?]|<html|<svg|<table|%PDF|\{\\rtf)|[^\n]*\x00\x00", re.IGNORECASE
)
_GLANCE = 100_000
_NO_TABLE = "The file isn't a table. Use CSV, TSV, a workbook, ARFF, JSON records or Parquet."


def file_bytes(path: Path, typed: str) -> bytes:
    if re.match(r"[a-z]+://", typed):
        raise UserError(f"'{typed}' is an address. Download the file first, then open that.")
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise UserError(f"There is no file '{typed}'.{_suggestion(path)}") from None
    except IsADirectoryError:
        raise UserError(f"'{typed}' is a folder. Name a file inside it.") from None
    except (OSError, ValueError) as error:
        raise UserError(f"'{typed}' can't be read: {getattr(error, 'strerror', error)}.") from error


def read_bytes(data: bytes, options: ReadOptions, expected: Expected, progress: Progress) -> Sheet:
    data = _unpacked(data, portion(progress, 0, 0.2))
    progress = portion(progress, 0.2, 1)
    if data.startswith((_ZIP, _OLD_WORKBOOK)):
        from tui_tree.reading.workbooks import read_workbook

        return read_workbook(data, options, expected, progress)
    if data.startswith(_PARQUET) and data.endswith(_PARQUET):
        return read_parquet(data)
    try:
        data = _as_utf8(data, options.encoding)
        if _ARFF.match(data):
            from tui_tree.reading.arff import read_arff

            return read_arff(data, options, progress)
        if _JSON.match(data):
            return read_json(data)
        if _DOCUMENT.match(data[:_GLANCE]):
            raise UserError(_NO_TABLE)
        return read_delimited(data, options, expected, progress)
    except UnicodeError as error:
        if options.encoding:
            raise UserError(f"The file isn't in {options.encoding}. Check --encoding.") from error
        raise UserError(f"{_NO_TABLE} If it is text, name its --encoding.") from error


def _as_utf8(data: bytes, encoding: str | None) -> bytes:
    if encoding is None:
        import chardet

        examined = _GLANCE if data.isascii() else len(data)
        found = chardet.detect(data, max_bytes=examined, include_encodings=ENCODINGS)
        encoding = found["encoding"] or "utf-8"
    return (data if encoding == "utf-8" else data.decode(encoding).encode()).removeprefix(BOM_UTF8)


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
            progress(packed.tell() / len(data))
        return unpacked.getvalue()
    except (OSError, EOFError, RuntimeError, LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(
            f"The file is damaged or cut short, so it can't be unpacked: {error}"
        ) from error


def _zipped_table(packed: io.BytesIO) -> IO[bytes] | None:
    """The one file in a zip archive. None for anything else, a workbook included."""
    if packed.read(len(_ZIP)) != _ZIP:
        return None
    archive = zipfile.ZipFile(packed)
    names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    if "content.xml" in names or any(name.startswith("xl/") for name in names):
        return None
    if "[Content_Types].xml" in names:
        raise UserError(_NO_TABLE)
    if len(names) != 1:
        raise UserError(
            f"The archive holds {len(names)} files. Unpack it, and open the one you want."
        )
    return archive.open(names[0])
