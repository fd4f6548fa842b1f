"""The manual's examples work, and what is generated in it is up to date."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs.regenerate import generated

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Every command of a pipe or a list counts, but for one whose reader, such as `head`, had enough.
STRICT = """
set -o pipefail
check() { for status; do case $status in 0 | 141) ;; *) exit "$status" ;; esac; done; }
trap 'check "${PIPESTATUS[@]}"' ERR
"""


def blocks(text):
    return re.findall(r"^```(console|python)\n(.*?)^```", text, re.M | re.S)


def run(command, shown, folder):
    """Its output. It may fail only with an error that is, word for word, one of the lines shown."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "PATH": path, "COLUMNS": "100"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    errors = re.findall(r"^tui-tree: .*", result.stdout, re.M)
    is_shown = result.returncode == 2 and errors and set(errors) <= set(shown)
    has_passed = (result.returncode == 0 or is_shown) and "Traceback" not in result.stdout
    assert has_passed, f"Exit status {result.returncode}: {command[-1]}\n{result.stdout}"
    return result.stdout


def check_examples(page, folder):
    """A line of three dots in an example's output stands for any lines. Python shows an error in
    a comment."""
    for language, text in blocks(page):
        if language == "python":
            run([sys.executable, "-c", text], re.findall(r"# (.*)", text), folder)
            continue
        for example in re.split(r"^\$ ", text, flags=re.M)[1:]:
            command, *lines = example.splitlines()
            shown = "".join(
                "(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines
            )
            output = run(["bash", "-c", f"{STRICT}{command}\ncheck $?; exit 0"], lines, folder)
            assert re.fullmatch(shown, output), f"$ {command}\n{output}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(page, tmp_path):
    check_examples(page.read_text("utf-8"), tmp_path)


FAIL = "sh -c 'echo tui-tree: No. >&2; exit 2'"
FAIL_IN_PYTHON = "print('tui-tree:', 'No.'); raise SystemExit(2)"


@pytest.mark.parametrize(
    "block",
    [
        f"console\n$ {FAIL}\ntui-tree: No.",
        f"console\n$ echo a; {FAIL} | cat\n...\ntui-tree: No.",
        "console\n$ yes | head -1\ny",
        "console\n$ yes | grep -m1 y | cat; echo on\ny\non",
        f"python\n{FAIL_IN_PYTHON}  # tui-tree: No.",
    ],
)
def test_an_example_may_show_its_error_or_stop_reading(block, tmp_path):
    page = f"```{block}\n```"
    assert blocks(page)
    check_examples(page, tmp_path)


@pytest.mark.parametrize(
    "block",
    [
        "console\n$ tui-tree rank absent.csv\n...",
        f"console\n$ {FAIL} 2>/dev/null",
        f"console\n$ {FAIL} 2>/dev/null | cat",
        f"console\n$ {FAIL} 2>/dev/null | yes | head -1\ny",
        f"console\n$ {FAIL} 2>/dev/null; true",
        f"console\n$ {FAIL} 2>/dev/null && true",
        f"console\n$ {FAIL}\n...\ntui-tree: Another error.\n...",
        "console\n$ false",
        f"python\n{FAIL_IN_PYTHON}",
        "python\nraise ValueError",
    ],
)
def test_an_example_fails_on_an_error_that_the_page_does_not_show(block, tmp_path):
    with pytest.raises(AssertionError, match="Exit status"):
        check_examples(f"```{block}\n```", tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_screenshot_and_the_keys_are_up_to_date():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "Run: python -m docs.regenerate"


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
