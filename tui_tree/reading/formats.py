"""Which format a file's first bytes show."""

import re

from tui_tree.errors import UserError

BETWEEN_DOCUMENTS = r"(?:\s|//.*+|```.*+)*+"
"""Spaces, comment lines, and the fences around JSON that was copied from a web page."""
ARFF = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\b", re.IGNORECASE)
JSON = re.compile(BETWEEN_DOCUMENTS.encode() + rb'(?:\{\s*["}]|\[\s*[\[{\]])')
ZIP, OLD_WORKBOOK, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_READ = "CSV, TSV, a workbook, ARFF, JSON records, Parquet, or an SPSS, Stata or SAS file"
NO_TABLE = f"The file isn't a table. Use {_READ}."
_GLANCE = 1_000

# By pyreadstat's name for each.
_STATISTICAL = {
    "sav": rb"\$FL[23]@\(#\)",
    "por": rb".{40}ASCII SPSS PORT FILE",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01.{0,8}\0",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_DATABASES = {"SQLite": rb"SQLite format 3\0", "DuckDB": rb".{8}DUCK.*\0\0"}
_TABLES = {
    "an Access database": rb"\0\x01\0\0Standard (?:Jet|ACE)",
    "an R data file": rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "an HDF5 file": rb"\x89HDF\r\n",
    "a NetCDF file": rb"CDF[\x01\x02\x05]",
    "an Arrow or Feather file": rb"ARROW1\0|FEA1.*\0",
    "an ORC file": rb"ORC[\0-\x08\n\x11].*\0",
    "an Avro file": rb"Obj\x01",
    "a NumPy array": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a dBase file": rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f].{8}\0\0",
    "a Parquet file that is cut short": rb"PAR1\x15",
    "an XML document": rb"\s*<\?xml",
    "in LIBSVM's sparse format": rb"(?:[-+]?[0-9.]++(?: [0-9]++:[-+0-9.eE]++){2,}+ ?\r?\n){2}",
}
_ARCHIVES = {
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a tar archive": rb".{257}ustar(?:  )?\0",
    "a Unix .Z archive": rb"\x1f\x9d",
}
_DOCUMENTS = {
    "a PDF document": rb"\s*%PDF-\d",
    "an RTF document": rb"\s*\{\\rtf",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\s*<svg",
    "a web page": rb"(?i)\s*(?:<!|<html|<table)",
}
_ZIPPED = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "Index/Document.iwa": "an Apple Numbers or Pages document",
}


def statistical_format(data: bytes) -> str | None:
    return _named(data, _STATISTICAL)


def database_format(data: bytes) -> str | None:
    return _named(data, _DATABASES)


def refuse_other_formats(data: bytes) -> None:
    if name := database_format(data):
        raise UserError(
            f"The file is a {name} database, which is opened only when you give its own path: "
            "not compressed, through a pipe or in place of a tree's file."
        )
    if name := _named(data, _TABLES):
        raise UserError(f"The file is {name}, which can't be read. Save its table as CSV.")
    if name := _named(data, _ARCHIVES):
        raise UserError(f"The file is {name}. Unpack it, and open the table inside.")
    if name := _named(data, _DOCUMENTS):
        raise _no_table(name)


def refuse_zipped_documents(members: list[str]) -> None:
    for member in _ZIPPED.keys() & members:
        raise _no_table(_ZIPPED[member])


def _no_table(name: str) -> UserError:
    return UserError(f"The file isn't a table, but {name}. Use {_READ}.")


def _named(data: bytes, marks: dict[str, bytes]) -> str | None:
    head = data[:_GLANCE]
    return next((name for name, mark in marks.items() if re.match(mark, head, re.DOTALL)), None)
