"""A balance report as one HTML page, which needs no other file."""

from collections.abc import Sequence
from io import StringIO
from pathlib import Path

from jinja2 import Template
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rulewright.balance.tables import Table
from rulewright.semantics.codec import Json

_COLOUR = "#3b6ea5"
#: A spec's names stay text, and the same report gives the same page.
_STYLE = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9}
_MOST_BARS = 40


def page(title: str, lines: Sequence[str], tables: Sequence[Table], report: dict[str, Json]) -> str:
    with rc_context(_STYLE):  # type: ignore[arg-type]
        charts = [
            _histogram(report["lengths"]["games"]) if it.title == "Length" else _dots(it) for it in tables
        ]
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"), autoescape=True)
    return str(
        template.render(title=title, lines=lines, parts=zip(tables, charts, strict=True), report=report)
    )


def _dots(table: Table) -> str:
    """Each figure, with its interval."""
    if table.charted is None:
        return ""
    rows = [(label, it[table.charted]) for label, it in table.rows if it[table.charted]["interval"]][
        :_MOST_BARS
    ]
    if len(rows) < 2:
        return ""
    axes, is_share = _axes(0.7 + 0.26 * len(rows)), "share" in rows[0][1]
    places, values = range(len(rows)), [each["share" if is_share else "mean"] for _, each in rows]
    axes.hlines(places, *zip(*(each["interval"] for _, each in rows), strict=True), color=_COLOUR)
    axes.plot(values, places, "o", color=_COLOUR)
    if table.even is not None:
        axes.axvline(table.even, color="grey", linestyle=":")
    axes.set_yticks(places, [label if len(label) < 45 else f"{label[:42]}..." for label, _ in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=table.headings[table.charted + 1])
    if is_share:
        axes.set_xlim(-0.02, 1.02)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return _svg(axes)


def _histogram(counts: Sequence[tuple[int, int]]) -> str:
    axes, (lengths, games) = _axes(2), zip(*counts, strict=True)
    step = (lengths[-1] - lengths[0]) // 25 + 1
    bins = [each - 0.5 for each in range(lengths[0], lengths[-1] + step + 1, step)]
    axes.hist(lengths, bins, weights=games, color=_COLOUR, rwidth=0.9)
    axes.set(xlabel="Moves", ylabel="Games")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True))
    return _svg(axes)


def _axes(height: float) -> Axes:
    axes = Figure((7.5, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _svg(axes: Axes) -> str:
    figure, text = axes.get_figure(root=True), StringIO()
    assert figure is not None
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]
