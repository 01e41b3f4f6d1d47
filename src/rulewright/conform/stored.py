"""Games on disk that a test plays: given records, saved failures and known failures."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rulewright.conform.judging.diagnosis import Script
from rulewright.errors import RulewrightError, located
from rulewright.files import FINDINGS, read_text, write_file
from rulewright.lang.spec import Spec
from rulewright.run.codec import BadValue, Json, bad
from rulewright.run.parsing import parse_json
from rulewright.run.records import MAX_RECORD_BYTES, Record, read_record
from rulewright.run.replay import replay
from rulewright.run.rules import rules_for


def failures_folder(spec: Spec) -> Path:
    return FINDINGS / "failures" / spec.name


def _script(spec: Spec, record: Record, params: Mapping[str, Json], readings: Mapping[str, str]) -> Script:
    """The record's moves, to be judged by these readings instead of its own."""
    setup = replace(record, readings={}).setup(spec, params, readings)
    return Script(setup.params, setup.readings, record.seed or 0, record.decoded(setup))


def given_records(
    spec: Spec, paths: Iterable[Path], params: Mapping[str, Json], readings: Mapping[str, str]
) -> list[Script]:
    """The engine is held against the spec, so a record that the spec itself objects to is bad input."""
    scripts = []
    for path in paths:
        files = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
        if not files:
            raise RulewrightError(f"{path} holds no *.json file")
        for file in files:
            record = read_record(file)
            with located(file):
                scripts.append(_script(spec, record, params, {**record.readings, **readings}))
                as_written = rules_for(record.setup(spec, params))
                if (objection := replay(as_written, record).objection) and not (params or readings):
                    raise BadValue(f"the record itself is wrong: {objection.message}")
    return scripts


def saved_failures(spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str]) -> list[Script]:
    """Those that still make sense for this spec and these parameters. They are only a head start."""
    scripts = []
    for file in sorted(failures_folder(spec).glob("*.json")):
        with suppress(RulewrightError):
            record = read_record(file)
            if (script := _script(spec, record, params, readings)).params == record.params:
                scripts.append(script)
    return scripts


def read_known(spec: Spec, file: Path, readings: Mapping[str, str]) -> list[tuple[Record, Script]]:
    """A file of known failures is a JSON list of records."""
    text, known = read_text(file, limit=MAX_RECORD_BYTES), list[tuple[Record, Script]]()
    with located(file):
        if not isinstance(data := parse_json(text), list):
            raise bad("a file of known failures", "a list of records", data)
    for index, each in enumerate(data):
        with located(f"{file}: record {index}"):
            known.append((record := Record.from_json(each), _script(spec, record, {}, readings)))
    return known


def write_known(file: Path, records: Iterable[Record]) -> None:
    write_file(file, "[\n" + ",\n".join(each.dumps().rstrip() for each in records) + "\n]\n")
