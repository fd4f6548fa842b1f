"""The pieces of the page. Each takes plain text, and gives markup in which it stays text."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

from tui_tree.drawing.svg import escape


class Markup(str):
    """Already escaped."""


def tag(name: str, *parts: str, kind: str = "") -> Markup:
    inside = "".join(part if isinstance(part, Markup) else escape(part) for part in parts)
    opening = f'{name} class="{kind}"' if kind else name
    return Markup(f"<{opening}>{inside}</{name}>")


def section(heading: str, *parts: str) -> Markup:
    return tag("section", tag("h2", heading), *(Markup(f"\n{part}") for part in parts))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> Markup:
    """The first few columns are of words, and the rest of figures."""

    def line(name: str, cells: Sequence[str]) -> Markup:
        kinds = ["" if at < words else "figure" for at in range(len(cells))]
        return tag("tr", *(tag(name, c, kind=kind) for c, kind in zip(cells, kinds, strict=True)))

    body = tag("tbody", *(Markup(f"\n{line('td', row)}") for row in rows))
    return tag("div", tag("table", tag("thead", line("th", headings)), body), kind="wide")


def facts(named: Iterable[tuple[str, str]]) -> Markup:
    return tag("dl", *(part for name, text in named for part in (tag("dt", name), tag("dd", text))))


def bar(share: float) -> Markup:
    return Markup(f'<span class="bar"><span style="width:{share:.1%}"></span></span>')


def page(title: str, parts: Iterable[Markup]) -> str:
    """It loads nothing and runs nothing, and tells the browser to hold it to that."""
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    body = "\n".join(parts)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{tag("title", title)}
<style>
{style}</style>
</head>
<body>
{tag("h1", title)}
{body}
</body>
</html>
"""
