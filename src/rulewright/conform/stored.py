"""Games on disk that a test plays: given records, saved failures and known failures."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from rulewright.conform.diagnosis import Script
from rulewright.errors import RulewrightError
from rulewright.files import read_text, write_file
from rulewright.lang.spec import Spec
from rulewright.run.codec import BadValue, Json, bad
from rulewright.run.moves import decode_move
from rulewright.run.parsing import parse_json
from rulewright.run.records import MAX_RECORD_BYTES, Record, read_record
from rulewright.run.replay import replay
from rulewright.run.rules import rules_for
from rulewright.run.setup import Setup


def failures_folder(spec: Spec) -> Path:
    return Path(".rulewright", "failures", spec.name)


def _script(spec: Spec, record: Record, params: Mapping[str, Json], readings: Mapping[str, str]) -> Script:
    if record.game != spec.name:
        raise BadValue(f"it is a game of {record.game}, not of {spec.name}")
    setup, moves = Setup(spec, {**record.params, **params}, readings), []
    for index, entry in enumerate(record.moves):
        try:
            moves.append(decode_move(setup, entry))
        except BadValue as error:
            raise BadValue(f"move {index}: {error}") from None
    return Script(setup.params, setup.readings, record.seed or 0, moves)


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
            try:
                scripts.append(_script(spec, record, params, {**record.readings, **readings}))
                as_written = rules_for(Setup(spec, scripts[-1].params, record.readings))
                if (objection := replay(as_written, record).objection) and not (params or readings):
                    raise BadValue(f"the record itself is wrong: {objection.message}")
            except RulewrightError as error:
                raise RulewrightError(f"{file}: {error}") from None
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
    try:
        if not isinstance(data := parse_json(text), list):
            raise bad("a file of known failures", "a list of records", data)
    except RulewrightError as error:
        raise RulewrightError(f"{file}: {error}") from None
    for index, each in enumerate(data):
        try:
            known.append((record := Record.from_json(each), _script(spec, record, {}, readings)))
        except RulewrightError as error:
            raise RulewrightError(f"{file}: record {index}: {error}") from None
    return known


def write_known(file: Path, records: Iterable[Record]) -> None:
    write_file(file, "[\n" + ",\n".join(each.dumps().rstrip() for each in records) + "\n]\n")
