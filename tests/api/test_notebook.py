"""One real notebook, in a kernel of its own."""

import base64
import re
from types import SimpleNamespace
from xml.etree import ElementTree

import aiohttp
import pytest
from yarl import URL

from tests.web.served import Served

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")
pytest.importorskip("ipykernel")

SETUP = """
import warnings, pandas as pd, tui_tree
warnings.simplefilter("ignore", tui_tree.DataWarning)
odd = pd.DataFrame({"<b>$x$": ["</svg>", "</svg>", "b", "b"], "y": list("ppqq")})
"""


def texts(svg):
    return {text.strip() for text in ElementTree.fromstring(svg).itertext()}


async def test_a_notebook_shows_pictures_formulas_and_a_working_explorer():
    notebook = nbformat.v4.new_notebook()
    client = nbclient.NotebookClient(notebook, timeout=120, allow_errors=True)

    async def shown(code):
        notebook.cells.append(cell := nbformat.v4.new_code_cell(code))
        await client.async_execute_cell(cell, len(notebook.cells) - 1)
        return cell.outputs and cell.outputs[-1].get("data", cell.outputs[-1])

    async with client.async_setup_kernel():
        assert await shown(SETUP) == []

        golf = await shown("tui_tree.grow('golf', algorithm='id3')")
        assert {"Outlook", "Sunny", "Humidity"} <= {
            t.rstrip("?") for t in texts(golf["image/svg+xml"])
        }
        assert "text/html" not in golf
        assert "</svg>" in texts((await shown("tui_tree.grow(odd)"))["image/svg+xml"])

        wide = await shown("tui_tree.grow('cars', algorithm='id3', max_leaves=30)")
        (packed,) = re.findall(r'base64,([^"]*)', wide["text/html"])
        assert base64.b64decode(packed).decode() == wide["image/svg+xml"]
        huge = await shown("tui_tree.grow({'x': range(300)}, range(300), algorithm='id3')")
        assert list(huge) == ["text/plain"]

        working = (await shown("tui_tree.explain('golf', split='Outlook')"))["text/markdown"]
        assert r"\frac{5}{14} \times 0.97" in working and "= 0.24" in working
        working = (await shown("tui_tree.explain(odd, split='\"<b>$x$\"')"))["text/markdown"]
        assert not re.search(r"(?<!\\)(<b>|</svg>|\$x)", working)
        assert r"<span>\$</span>x<span>\$</span>" in working

        assert (await shown("tui_tree.explore(odd, 'z')")).ename == "UserError"
        first = served((await shown("tui_tree.explore('golf')"))["text/html"])
        async with Served.tab(first) as tab:
            await tab.sees("Outlook")
        code = "tui_tree.explore(odd, tree=tui_tree.grow(odd))"
        second = served((await shown(code))["text/html"])
        async with Served.tab(second) as tab:
            await tab.sees("Opened a tree with 2 leaves")
        with pytest.raises(aiohttp.ClientError):
            async with Served.tab(first):
                pass

        refused = await shown("import sys; sys.modules['textual_serve'] = None; tui_tree.explore()")
        assert 'pip install ".[web]"' in refused.evalue


def served(link):
    (address,) = re.findall(r'href="(http://127\.0\.0\.1:[^"]*)"', link)
    return SimpleNamespace(address=address, origin=str(URL(address).origin()))
