"""The queries of proofs as files, for any solver to check."""

import re
from collections.abc import Mapping
from pathlib import Path

from rulewright.support.publishing import Outlet

_AS_EXPORTED = re.compile(
    rb"\(set-info :status (unsat|unknown)\)\n"
    + rb"\(set-logic \w+\)\n(\((declare-sort|declare-fun|define-fun) [^;\n]*\)\n)*"
    + rb"(\(assert [^;\n]*\)\n)*\(check-sat\)\n"
)


def files_of(proved: Mapping[str, str], undecided: Mapping[str, str]) -> dict[str, str]:
    return {
        f"{name}.smt2": f"(set-info :status {status})\n{script}"
        for status, scripts in (("unsat", proved), ("unknown", undecided))
        for name, script in scripts.items()
    }


def outlet_for(folder: Path) -> Outlet:
    return Outlet(folder, "queries", lambda path: bool(_AS_EXPORTED.fullmatch(path.read_bytes())))
