"""Passwords, and the agreement that a saved tree needs."""

import io
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pexpect
import pytest

import tui_tree
from tests.cli.running import run, run_json
from tests.databases.making import ENCODED, PASSWORD, golf_and_later
from tui_tree.errors import UserError
from tui_tree.reading.databases.address import may_show_password, named
from tui_tree.ui.commands.opening import Start
from tui_tree.web.checking import checked

QUERY = "SELECT * FROM golf WHERE 1 = 1"


def grown(database, *more):
    result = run("grow", database, "--query", QUERY, "--algorithm", "id3", *more, "-o", "tree.json")
    assert result.status == 0, result.err
    return result


@pytest.mark.parametrize(
    ("user", "more"),
    [
        (f"ann:{ENCODED}", ""),
        ("ann", f"&password={ENCODED}"),
        ("ann", f"&pass%77ord={ENCODED}&sslpassword=sesame"),
    ],
)
def test_a_password_is_used_and_goes_nowhere(server, user, more):
    server.holding(golf_and_later())
    address = server.address(user, more)
    result = grown(address, "--test-table", "later")
    texts = [result.out, result.err, Path("tree.json").read_text(), repr(named(address))]
    texts += [
        run("export", "tree.json", "--format", each).out for each in ("report", "python", "sql")
    ]
    assert not [text for text in texts if "sesame" in text or not text]
    assert b"sesame" not in pickle.dumps(named(address))
    assert json.loads(texts[2])["source"]["database"] == {
        "address": server.address("ann"),
        "query": QUERY,
    }


def test_no_error_quotes_a_password(tmp_path):
    nowhere = f"host={tmp_path}"
    for address in [
        f"postgresql://ann:sesame@/shop?{nowhere}",
        f"postgresql+psycopg://ann:se@sesame@/shop?{nowhere}",
        f"postgresql://ann:sesame/sesame@/shop?{nowhere}",
        f"postgresql://ann:12/sesame@/shop?{nowhere}",
        f"postgresql://ann:sesame?sesame@/shop?{nowhere}",
        f"postgresql://ann:sesame sesame%zz@/shop?{nowhere}",
        f"postgresql://ann@/shop?{nowhere}&password=sesame&sesame",
        f"postgresql://ann@/shop?{nowhere}&PASSWORD=sesame&sesame=1",
        f"mysql://ann:sesame@/shop?{nowhere}",
        f"jdbc:postgresql:///shop?{nowhere}&password=sesame",
        f"{nowhere} password='open sesame'",
    ]:
        for arguments in (
            ["rank", address],
            ["rank", "golf", address],
            ["export", address],
            [address, "--data", "golf"],
        ):
            result = run(*arguments)
            assert result.status == 2
            assert "sesame" not in result.err


def test_a_password_is_masked_in_an_address_that_became_a_path(tmp_path):
    address = f"postgresql://ann:sesame@/shop?host={tmp_path}"
    for spoiled in (Path(address), str(Path(address)), str(PureWindowsPath(address))):
        with pytest.raises(UserError, match=r"ann:\*\*\*@"):
            tui_tree.grow(spoiled)
        assert may_show_password(str(spoiled).partition("@")[0])
    assert "ann:***@" in run("mark", address).err
    assert str(UserError("C:/a.csv: no @ here")) == "C:/a.csv: no @ here"


def test_a_password_is_given_again_in_the_drivers_own_ways(server, monkeypatch):
    server.holding(golf_and_later())
    grown(server.address(f"ann:{ENCODED}"), "--test-table", "later")
    assert "needs a password. Put it in PGPASSWORD" in run("evaluate", "tree.json", "--connect").err
    passwords = Path(os.environ["PGPASSFILE"])
    passwords.write_text(f"*:*:*:ann:{PASSWORD}\n")
    passwords.chmod(0o600)
    assert run_json("evaluate", "tree.json", "--connect")["rows"] == 5
    monkeypatch.setenv("PGPASSWORD", "wrong")
    assert "refused the password" in run("evaluate", "tree.json", "--connect").err


def test_a_terminal_is_asked_to_agree_and_for_the_password(server):
    server.holding(golf_and_later())
    grown(server.address(f"ann:{ENCODED}"), "--test", "0.3")
    command = ["-m", "tui_tree", "evaluate", "tree.json"]
    for answer, status in (("", 2), ("y", 0)):
        child = pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60)
        child.expect_exact("[y/N]")
        assert f"Database: {server.address('ann')}\r\nQuery: {QUERY}" in child.before
        child.sendline(answer)
        if answer:
            child.expect("Password for .*: ")
            child.sendline(PASSWORD)
        assert "sesame" not in child.read()
        assert child.wait() == status


@pytest.mark.parametrize("command", ["evaluate", "prune"])
def test_with_no_terminal_it_says_what_to_type(shop, command, connections):
    grown(shop, "--test", "0.3")
    connections.clear()
    result = run(command, "tree.json")
    assert (result.status, connections) == (2, [])
    assert all(part in result.err for part in (shop, QUERY, "add --connect"))
    result = run(command, "tree.json", "--connect")
    assert (result.status, len(connections)) == (0, 1)
    assert "changed" not in result.err


def test_the_plain_explorer_connects_only_with_agreement(shop, connections, monkeypatch):
    grown(shop)
    connections.clear()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"quit\n")))
    assert "add --connect" in run("tree.json", "--plain").err
    assert not connections
    assert "The table is shop query." in run("tree.json", "--plain", "--connect").out


def test_a_saved_test_file_needs_agreement_too(shop, connections):
    run(
        "grow",
        "golf",
        "--ignore",
        "Day",
        "--test-file",
        shop,
        "--test-table",
        "later",
        "-o",
        "tree.json",
    )
    connections.clear()
    for command in ("evaluate", "prune"):
        assert "Table: later" in run(command, "tree.json").err
    assert checked(Start("tree.json")).source == "tree.json"
    assert run("predict", "tree.json", "golf").status == 0
    assert not connections


def test_a_saved_path_never_leads_to_a_database(shop, tmp_path, connections):
    run("grow", "golf", "--test", "0.3", "-o", "tree.json")
    saved = json.loads(Path("tree.json").read_text())
    for location in (shop, f"postgresql:///shop?host={tmp_path}"):
        saved["source"]["location"] = location
        Path("tree.json").write_text(json.dumps(saved))
        assert run("evaluate", "tree.json").status == run("prune", "tree.json").status == 2
    assert not connections


def test_marking_reads_only_the_database_that_the_lecturer_names(shop, connections):
    grown(shop)
    connections.clear()
    said = " ".join(run("mark", ".").out.split())
    assert "is in a database" in said
    assert "Name it with --data" in said
    assert not connections
    marks = run("mark", ".", "--data", shop, "--table", "golf")
    assert (marks.status, marks.err) == (0, "")
    assert "other data" not in marks.out


def test_a_quiz_on_a_database_is_not_set_for_seats(shop):
    Path("tables").mkdir()
    result = run("quiz", str(Path(shop).rename("tables/shop.db")), "--table", "golf", "--set", ".")
    assert result.status == 2
    assert "The seats can't open a database" in result.err


def test_a_browser_tab_gets_the_rows_and_not_the_password(server):
    server.holding(golf_and_later())
    start = checked(Start(named(server.address(f"ann:{ENCODED}"), "golf")))
    assert len(start.source.frame) == 14
    assert b"sesame" not in pickle.dumps(start)


def test_the_explorer_starts_without_any_driver():
    loaded = "{'ibis', 'duckdb', 'psycopg'} & set(sys.modules)"
    program = f"import sys, tui_tree.cli.explore; print({loaded})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
