"""Results kept on disk under the hash of all that they depend on."""

import contextlib
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from rulewright.support.errors import RulewrightError
from rulewright.support.files import cache_folder, write_file


def digest(*parts: str | bytes) -> str:
    hashes = (hashlib.sha256(part.encode() if isinstance(part, str) else part).digest() for part in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


@cache
def toolkit_digest() -> str:
    """Stands for the code that turns a spec into queries, so that no result outlives a change to it."""
    package = Path(__file__).parents[1]
    return digest(
        *(
            path.read_bytes()
            for part in ("ir", "frontend", "semantics", "compiler", "formats", "search", "prove", "rulings")
            for path in sorted(package.glob(f"{part}/**/*.py"))
        )
    )


class Cache:
    """An entry that is damaged, or cannot be read or written, is as good as absent."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _file(self, key: str) -> Path:
        # Asked afresh, for a worker on another machine has a folder of its own.
        return cache_folder() / self._name / key

    def get(self, key: str) -> Any:
        try:
            seal, _, text = self._file(key).read_text("utf-8").partition("\n")
        except (OSError, ValueError):
            return None
        return json.loads(text) if seal == digest(key, text) else None

    def put(self, key: str, data: Any) -> None:
        text = json.dumps(data)
        with contextlib.suppress(RulewrightError):
            write_file(self._file(key), f"{digest(key, text)}\n{text}")
