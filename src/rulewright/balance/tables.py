"""A balance report in words and tables, which the terminal and the page both show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rulewright.search.statistics import Figure, describe_ending, in_words
from rulewright.semantics.codec import Json


@dataclass(frozen=True)
class Table:
    title: str
    #: It names the players that the figures come from.
    caption: str
    headings: Sequence[str]
    #: A label, and a figure for each further heading.
    rows: Sequence[tuple[str, Sequence[Figure]]]
    #: The column that a chart shows, and the value that stands for no advantage.
    charted: int | None = None
    even: float | None = None

    def cells(self) -> list[list[str]]:
        return [[label, *map(in_words, figures)] for label, figures in self.rows]


def tables_of(report: dict[str, Json], cap: int) -> Iterator[Table]:
    """Those that have a row."""
    games, players = f"{report['games']:,} games, played by {report['style']}", len(report["play"])
    alone = [(f"{each['name']} wins alone", [each["alone"]]) for each in report["wins"]]
    others = (("several win", report["shared_wins"]), ("nobody wins", report["no_winner"]))
    edge = (
        "The edge is how much more often a winner used it than another player. It need not be why they won."
    )
    tables = [
        Table(
            "Wins by seat",
            f"Of the finished ones among {games}.",
            ["Result", "Share"],
            alone + [(name, [each]) for name, each in others if each["games"]],
            0,
            sum(each[0]["share"] for _, each in alone) / players,
        ),
        Table("Length", f"In {games}.", ["", "Mean"], [("moves", [report["lengths"]])]),
        Table(
            "Endings",
            f"Of {games}.",
            ["Ending", "Share"],
            [(describe_ending(each, cap), [each]) for each in report["endings"]],
            0,
        ),
        Table(
            "Scores",
            f"At the end of the finished ones among {games}.",
            ["Observable", "Mean"],
            [(f"{each['observable']} of {each['name']}", [each]) for each in report["scores"]],
            0,
        ),
        *(
            Table(
                kind.capitalize(),
                f"In {games}. {edge}",
                [kind.capitalize()[:-1], "Games", "Uses a game", "Winner's edge"],
                [(each["name"], [each["used_in"], each["uses"], each["edge"]]) for each in report[kind]],
                2 if kind == "actions" else None,
                0,
            )
            for kind in ("actions", "rules")
        ),
        Table(
            "Rulings",
            f"How many of {games}, another reading would have changed.",
            ["Reading", "Share"],
            [(f"{each['ruling']}={each['reading']}", [each]) for each in report["rulings"]],
            0,
        ),
        Table(
            "Skill",
            "How often one stronger player wins alone, taking each seat in turn.",
            ["Finished games", "Share"],
            [
                (f"{it['finished']:,} of {it['stronger']} against {it['weaker']}", [it["wins_alone"]])
                for it in report["skill"]
            ],
            0,
            1 / players,
        ),
    ]
    return (each for each in tables if each.rows)
