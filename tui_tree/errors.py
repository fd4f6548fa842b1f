"""The error that users are meant to read."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

NO_MEMORY = "There isn't enough memory. Use fewer rows or columns, or --in-database."
SECRET_NAME = r"(?:ssl)?password|passwd|pwd|\w{0,20}(?:secret|token)|scram_\w{6}_key"
"""The settings of an address that hold one."""
ADDRESS_START = r"(?:://|(?<=\w\w):[/\\]+)"
"""Also as a path or a slip of the hand leaves it. After one letter, :/ is a Windows drive."""
_AFTER_USER = re.compile(rf"({ADDRESS_START}[^\s/:\[]*:)(?:(?!\d).*|\S*)@")
_AS_SETTING = re.compile(rf"\b((?:{SECRET_NAME})=)(?:'[^']*'|\S*[^\s'.])", re.IGNORECASE)


class UserError(ValueError):
    """A mistake that the user can mend. Its message says what is wrong and what to do."""

    def __init__(self, message: str) -> None:
        # Any argument may be an address that was typed in the wrong place.
        super().__init__(without_passwords(message))


def without_passwords(text: str) -> str:
    return _AS_SETTING.sub(r"\1***", _AFTER_USER.sub(r"\1***@", text))


def match_name(typed: str, names: Iterable[str], what: str = "column") -> str:
    """The name that was meant, in any letter case, or an error that offers the nearest."""
    names = names if isinstance(names, Collection) else list(names)
    if typed in names:
        return typed
    wanted = " ".join(typed.split()).casefold()
    alike = [name for name in names if name.casefold() == wanted]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise UserError(f"'{typed}' could be {' or '.join(alike)}. Type it in its own letter case.")
    folded = {name.casefold(): name for name in names}
    if nearest := get_close_matches(wanted, folded, n=1, cutoff=0.5):
        raise UserError(f"There is no {what} '{typed}'. Did you mean '{folded[nearest[0]]}'?")
    listed = ", ".join(list(names)[:12]) + (", …" if len(names) > 12 else "")
    raise UserError(f"There is no {what} '{typed}'. Choose from: {listed}")
