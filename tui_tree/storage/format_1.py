"""Format 1, of trees and of quiz results, brought up to date."""

from dataclasses import replace

from tui_tree.reading.options import Roles


def upgraded_roles(roles: Roles) -> Roles:
    """Its weight was a count, and had no say in the columns' kinds and spellings."""
    if not roles.weight:
        return replace(roles, count=roles.weight)
    return replace(roles, weight="", count=roles.weight, kinds_by_line=True)
