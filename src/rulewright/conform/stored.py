"""Games on disk that a test plays: given records, saved failures and known failures."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product
from pathlib import Path

from rulewright.compiler import rules_for
from rulewright.conform.judging.discrepancies import Script
from rulewright.conform.report import TestReport
from rulewright.formats.parsing import parse_json
from rulewright.formats.records import MAX_RECORD_BYTES, Record, laid_out, read_record
from rulewright.formats.replay import replay
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import BadValue, Json, bad
from rulewright.support.errors import RulewrightError, located
from rulewright.support.files import (
    FINDINGS,
    check_writable,
    has_content,
    is_same_file,
    read_text,
    write_file,
)


def failures_folder(spec: Spec) -> Path:
    return FINDINGS / "failures" / spec.name


def _script(spec: Spec, record: Record, params: Mapping[str, Json], readings: Mapping[str, str]) -> Script:
    """The record's moves, to be judged by these readings instead of its own."""
    setup = replace(record, readings={}).setup(spec, params, readings)
    return Script(
        setup.params, setup.readings, record.seed or 0, record.decoded(setup), record.note, record.start
    )


def _files_at(path: Path) -> list[Path]:
    return sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]


def given_records(
    spec: Spec, paths: Iterable[Path], params: Mapping[str, Json], readings: Mapping[str, str]
) -> list[Script]:
    """The engine is held against the spec, so a record that the spec itself objects to is bad input."""
    scripts = []
    for path in paths:
        if not (files := _files_at(path)):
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
    known = []
    for index, each in enumerate(_known_in(file)):
        with located(f"{file}: record {index}"):
            known.append((record := Record.from_json(each), _script(spec, record, {}, readings)))
    return known


def _known_in(file: Path) -> list[Json]:
    """A file of known failures is a JSON list of records."""
    text = read_text(file, limit=MAX_RECORD_BYTES)
    with located(file):
        if not isinstance(data := parse_json(text), list):
            raise bad("a file of known failures", "a list of records", data)
    return data


def accept(file: Path, report: TestReport) -> int:
    """Bring a file of known failures up to date, and return their number.

    A record goes only if it was played and passed. The others stay as the user has them, notes and all.
    """
    earlier = _known_in(file) if has_content(file) else []
    records = [each for index, each in enumerate(earlier) if index not in report.mended]
    new = [each.record.to_json() for each in report.findings if not each.is_known]
    records += [each for each in new if each not in records]
    write_file(file, "[\n" + ",\n".join(laid_out(each).rstrip() for each in records) + "\n]\n")
    return len(records)


def check_outputs(
    known: Path | None, is_accepting: bool, junit: Path | None, records: Iterable[Path]
) -> None:
    """Refuse, before any game is played, a file that cannot be written or that has another job in this test."""
    written = [each for each in (junit, known if is_accepting else None) if each]
    for path in written:
        check_writable(path)
    if junit and known and is_same_file(junit, known):
        raise RulewrightError(f"--junit and --known both name {junit}. Give each a file of its own.")
    for path, record in product(written, chain.from_iterable(map(_files_at, records))):
        if is_same_file(path, record):
            raise RulewrightError(f"{path} is one of the --records, and would be overwritten")
