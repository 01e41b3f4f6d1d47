"""What an edit of a spec has changed. Each version is tested as if it were a program for the other."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from rulewright.conform.judging.discrepancies import Script
from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import spec_engine
from rulewright.conform.report import TestReport
from rulewright.conform.tester import Tester
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import BadValue, Json
from rulewright.semantics.moves import decode_move
from rulewright.semantics.setup import Setup, complete_readings
from rulewright.support.errors import RulewrightError
from rulewright.workers.pool import Workers


def changes(
    spec: Spec, other: Spec, options: Options, workers: Workers, progress: Callable[[str], None]
) -> TestReport:
    """The findings are in the terms of `spec`. The other's own games come first, for only they seek its branches."""

    def tested(ours: Spec, theirs: Spec, saved: list[Script]) -> TestReport:
        own = replace(
            options,
            params=_known(options.params, ours.parameters),
            readings=_known(options.readings, ours.rulings),
            saved=saved,
            is_open_to_readings=False,
        )
        return Tester(ours, _Version(theirs, ours, options.readings), own, workers, progress).run()

    backwards, games = tested(other, spec, []), list[Script]()
    if backwards.is_interrupted:
        raise KeyboardInterrupt
    for record in (each.record for each in backwards.findings):
        with suppress(RulewrightError):
            setup = Setup(spec, _known(record.params, spec.parameters))
            readings = complete_readings(spec, options.readings)
            games.append(Script(setup.params, readings, 0, record.decoded(setup)))
    return tested(spec, other, games)


def only_in(spec: Spec, other: Spec) -> dict[str, list[str]]:
    """What no game can compare, since the other version has nothing of that name."""
    kinds = {
        what: [name for name in getattr(spec, what) if name not in getattr(other, what)]
        for what in ("actions", "observables", "views", "parameters", "rulings")
    }
    return {what: names for what, names in kinds.items() if names}


class _Version:
    """An engine that plays a spec, within what the asking one knows."""

    def __init__(self, spec: Spec, asking: Spec, readings: Mapping[str, str]) -> None:
        self._spec, self._asking = spec, asking
        self._engine = spec_engine(spec, _known(readings, spec.rulings))

    def ask(self, request: dict[str, Json]) -> Json:
        if request["op"] == "start":
            request = request | {"params": _known(request["params"], self._spec.parameters)}
            try:
                self._setup = Setup(self._spec, request["params"])
            except RulewrightError as error:
                return {"unsupported": str(error)}
        else:
            try:
                decode_move(self._setup, request["move"])
            except BadValue as error:
                return {"illegal": str(error)}
        reply = self._engine.ask(request)
        if "legal" in reply:
            reply["legal"] = [each for each in reply["legal"] if each["action"] in self._asking.actions]
        return reply | {"announce": {"lacks": only_in(self._asking, self._spec).get("actions", [])}}

    def stop(self) -> str:
        return ""


def _known(values: Mapping[str, Json], names: Collection[str]) -> dict[str, Json]:
    return {name: value for name, value in values.items() if name in names}
