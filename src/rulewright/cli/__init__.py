"""The `rulewright` command: arguments in, a report out. Each command has a file of its name."""

import logging
import sys

from rulewright.cli.terminal import leave_ascii, well_behaved
from rulewright.support.garbage import collect_seldom


def main() -> None:
    leave_ascii()
    collect_seldom()
    with well_behaved():
        # Imported only here, so that Ctrl-C is handled from the first moment.
        from rulewright.cli.app import app
        from rulewright.cli.output import Status, Warnings, complain
        from rulewright.semantics.limits import allow_long_numbers
        from rulewright.support.errors import RulewrightError

        allow_long_numbers()
        logging.getLogger("rulewright").addHandler(Warnings())
        try:
            app(prog_name="rulewright")
        except RulewrightError as error:
            complain(error)
            sys.exit(Status.BAD_INPUT)
