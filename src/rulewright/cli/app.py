"""The commands, in the order of `--help`.

Each imports what it needs when it runs, so that `--help` loads neither Z3, Hypothesis nor Sphinx.
"""

from typing import Annotated

import typer

from rulewright.cli import (
    balance,
    book,
    check,
    diff,
    explore,
    find,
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

app = typer.Typer(
    help="Exact board-game rules: one spec, checked, proved, printed, and used to test other programs.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"rulewright {version('rulewright')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version, and exit.")
    ] = False,
) -> None:
    pass


for command in (
    verify.verify,
    check.check,
    prove.prove,
    test.test,
    diff.diff,
    vectors.vectors,
    mutate.mutate,
    rulings.rulings,
    book.book,
    replay.replay,
    serve.serve,
    simulate.simulate,
    balance.balance,
    balance.compare,
    explore.explore,
    find.find,
    play.play,
    new.new,
    schemas.schemas,
):
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)
