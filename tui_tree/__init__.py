"""See how a decision tree thinks: `explore`, `rank`, `grow`, `forest` and more."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tui_tree.errors import UserError

if TYPE_CHECKING:
    from tui_tree.api import (
        DataWarning,
        DecisionTree,
        explain,
        explore,
        forest,
        from_sklearn,
        grow,
        load,
        rank,
    )

__all__ = [
    "DataWarning",
    "DecisionTree",
    "UserError",
    "explain",
    "explore",
    "forest",
    "from_sklearn",
    "grow",
    "load",
    "rank",
]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    # The interface needs pandas, which `tui-tree --help` must not wait for.
    if name in __all__:
        return getattr(import_module("tui_tree.api"), name)
    raise AttributeError(f"module 'tui_tree' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
