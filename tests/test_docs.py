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


def blocks(page):
    return re.findall(r"^```(console|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "PATH": path, "COLUMNS": "100"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert result.returncode in (0, 2) and "Traceback" not in result.stdout, result.stdout
    return result.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_examples(page, tmp_path):
    """A line of three dots in an example's output stands for any lines."""
    for language, text in blocks(page):
        if language == "python":
            run([sys.executable, "-c", text], tmp_path)
            continue
        for example in re.split(r"^\$ ", text, flags=re.M)[1:]:
            command, *lines = example.splitlines()
            shown = "".join(
                "(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines
            )
            output = run(["bash", "-c", command], tmp_path)
            assert re.fullmatch(shown, output), f"$ {command}\n{output}"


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
