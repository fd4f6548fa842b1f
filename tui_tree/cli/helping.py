"""`--help` gives the few options that most people need, and `--help-all` every one."""

from argparse import ArgumentParser
from difflib import get_close_matches
from typing import NoReturn

from tui_tree.errors import UserError

_QUESTION = ("--target", "--ignore", "--where")
_GROWING = (*_QUESTION, "--algorithm", "--max-depth", "--test")

USUAL: dict[str, tuple[str, ...]] = {
    "explore": ("--target", "--light", "--web", "--plain"),
    "rank": (*_QUESTION, "--criterion", "--pairs", "--format"),
    "explain": ("--split", "--target", "--where", "--criterion", "--format"),
    "grow": (*_GROWING, "--derive", "--test-where", "--cross-validate", "--output"),
    "prune": (*_GROWING, "--prune", "--node", "--format"),
    "forest": (*_QUESTION, "--trees", "--attributes", "--seed", "--show-tree", "--format"),
    "evaluate": ("--format", "--nodes", "--curves"),
    "predict": ("--output",),
    "quiz": ("--target", "--seed", "--questions", "--plain", "--set", "--worksheets", "--students"),
    "mark": ("--output", "--format", "--assignment"),
    "serve": ("--seats", "--host", "--port", "--light", "--web"),
}
"""A command that isn't here has few options, and shows them all."""


class HelpfulParser(ArgumentParser):
    usual: tuple[str, ...] = ()
    """If there are any, the help has only these options. The others still work."""

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See '{self.prog} --help'.")

    def format_help(self) -> str:
        self.usage = self.usage or self._needed()
        if not self.usual:
            return super().format_help()
        short = ArgumentParser(
            self.prog,
            self.usage,
            self.description,
            "--help-all lists every option.",
            formatter_class=self.formatter_class,
            add_help=False,
        )
        for action in self._actions:
            if not action.option_strings or action.option_strings[-1] in self.usual:
                short._add_action(action)
        return short.format_help()

    def _needed(self) -> str:
        """What must be given, where argparse would repeat every option."""
        words = ["%(prog)s"]
        for action in self._actions:
            name = str(
                action.metavar or "|".join(map(str, action.choices or [action.dest.upper()]))
            )
            if action.required:
                words += [*action.option_strings[-1:], name]
            elif not action.option_strings:
                words.append(f"[{name}]")
        return " ".join([*words, "[options]"])

    def refuse(self, unknown: list[str]) -> NoReturn:
        """Name the option that was probably meant, as the short help may not show it."""
        for typed in (each.partition("=")[0] for each in unknown if each.startswith("--")):
            names = [name.removeprefix("--") for name in self._option_string_actions]
            if nearest := get_close_matches(typed[2:], names, n=1, cutoff=0.7):
                raise UserError(f"There is no option {typed}. Did you mean --{nearest[0]}?")
        self.error(f"unrecognized arguments: {' '.join(unknown)}")
