"""Results kept on disk under the hash of all that they depend on."""

import contextlib
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from rulewright.support.errors import RulewrightError
from rulewright.support.files import cache_folder, write_file

_DECIDING = ("ir", "frontend", "semantics", "compiler", "formats", "search", "infer", "prove", "rulings")


def digest(*parts: str | bytes) -> str:
    hashes = (hashlib.sha256(part.encode() if isinstance(part, str) else part).digest() for part in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


@cache
def toolkit_digest() -> str:
    """Stands for the code that turns a spec into queries, so that no result outlives a change to it."""
    package = Path(__file__).parents[1]
    return digest(
        *(path.read_bytes() for part in _DECIDING for path in sorted(package.glob(f"{part}/**/*.py")))
    )


class Cache:
    """An entry that is damaged, or cannot be read or written, is as good as absent."""

    def __init__(self, name: str, *, digits: int = 64) -> None:
        """A file is named by so many digits of its key. With few, new entries replace old ones in a bounded space."""
        self._name, self._digits = name, digits

    def _file(self, key: str) -> Path:
        # Asked afresh, for a worker on another machine has a folder of its own.
        return cache_folder() / self._name / key[: self._digits]

    def get_bytes(self, key: str) -> bytes | None:
        try:
            seal, _, content = self._file(key).read_bytes().partition(b"\n")
        except OSError:
            return None
        return content if seal == digest(key, content).encode() else None

    def put_bytes(self, key: str, content: bytes) -> None:
        with contextlib.suppress(RulewrightError):
            write_file(self._file(key), digest(key, content).encode() + b"\n" + content)

    def get(self, key: str) -> Any:
        return json.loads(self.get_bytes(key) or "null")

    def put(self, key: str, data: Any) -> None:
        self.put_bytes(key, json.dumps(data).encode())
