"""The `rulewright` command: arguments in, a report out.

Each command imports what it needs when it runs, so that `--help` loads neither Z3, Hypothesis nor Sphinx.
"""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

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

# In the order of `--help`.
COMMANDS = (
    "verify check prove test vectors mutate rulings book replay serve simulate explore play new schemas"
)
for name in COMMANDS.split():
    if find_spec(f"{__name__}.{name}"):
        app.command()(getattr(import_module(f"{__name__}.{name}"), name))


@app.callback()
def _commands() -> None:
    pass


def main() -> None:
    with well_behaved():
        try:
            app(prog_name="rulewright")
        except RulewrightError as error:
            print(f"error: {printable(str(error))}", file=sys.stderr)
            sys.exit(2)
