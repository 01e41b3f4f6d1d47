"""The `rulewright` command: arguments in, a report out.

Each command imports what it needs when it runs, so that `--help` loads neither Z3, Hypothesis nor Sphinx.
"""

import sys

import typer

from rulewright.cli import (
    book,
    check,
    explore,
    mutate,
    new,
    play,
    prove,
    replay,
    rulings,
    schemas,
    serve,
    simulate,
    test,
    vectors,
    verify,
)
from rulewright.cli.output import printable
from rulewright.cli.terminal import well_behaved
from rulewright.errors import RulewrightError

app = typer.Typer(
    help="Exact board-game rules: one spec, checked, proved, printed, and used to test other programs.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

for command in (
    verify.verify,
    check.check,
    prove.prove,
    test.test,
    vectors.vectors,
    mutate.mutate,
    rulings.rulings,
    book.book,
    replay.replay,
    serve.serve,
    simulate.simulate,
    explore.explore,
    play.play,
    new.new,
    schemas.schemas,
):
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)


def main() -> None:
    with well_behaved():
        try:
            app(prog_name="rulewright")
        except RulewrightError as error:
            print(f"error: {printable(str(error))}", file=sys.stderr)
            sys.exit(2)
