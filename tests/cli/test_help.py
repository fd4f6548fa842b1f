"""The short help, the full one, and what is said of a slip."""

import re

import pytest

from tui_tree.cli.helping import USUAL
from tui_tree.cli.parser import COMMANDS, parse
from tui_tree.errors import UserError


@pytest.fixture
def help_of(capsys, monkeypatch):
    def shown(command, option):
        monkeypatch.setenv("COLUMNS", "80")
        with pytest.raises(SystemExit, match="0"):
            parse([option] if command == "explore" else [command, option])
        return capsys.readouterr().out

    return shown


def options_in(text):
    return set(re.findall(r"^  (?:-\w[^,]*, )?(--[\w-]+)", text, re.M))


@pytest.mark.parametrize("command", ["explore", *COMMANDS])
def test_help_fits_a_small_screen(command, help_of):
    lines = help_of(command, "--help").splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80


@pytest.mark.parametrize("command", USUAL)
def test_the_short_help_leads_to_the_full_one(command, help_of):
    short, full = help_of(command, "--help"), help_of(command, "--help-all")
    assert options_in(short) == set(USUAL[command]) < options_in(full)
    assert "--help-all" in short


def test_the_commands_are_all_named(help_of):
    assert set(COMMANDS) - set(re.findall(r"\w+", help_of("explore", "--help"))) == {"seat"}
    assert all(summary in help_of("explore", "--help-all") for summary, _ in COMMANDS.values())


def test_the_usage_has_what_must_be_given(help_of):
    assert "usage: tui-tree explain DATA --split SPLIT [options]\n" in help_of("explain", "-h")
    assert "usage: tui-tree evaluate TREE.json [DATA] [options]\n" in help_of("evaluate", "-h")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("grwo golf", "Did you mean 'grow'"),
        ("grow golf --tagret Play", "Did you mean --target"),
        ("grow golf --depth=2", "Did you mean --max-depth"),
        ("golf --seperator ;", "Did you mean --separator"),
        ("grow golf iris", "unrecognized arguments: iris"),
    ],
)
def test_a_slip_gets_a_suggestion(typed, said):
    with pytest.raises(UserError, match=said):
        parse(typed.split())


@pytest.mark.parametrize(
    ("typed", "chosen"),
    [
        ("", "rules"),
        ("-o late.HTML", "report"),
        ("-o late.sql --dialect duckdb", "sql"),
        ("-o late.unknown", "rules"),
        ("-o late.sql --format rules", "rules"),
    ],
)
def test_an_export_goes_by_its_files_ending(typed, chosen):
    assert parse(["export", "tree.json", *typed.split()]).format == chosen
