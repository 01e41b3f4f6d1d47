"""Reading text as people's editors save it, and writing files whole or not at all."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from rulewright.errors import RulewrightError

#: Where a command saves the games that it finds, in the folder where it is run.
FINDINGS = Path(".rulewright")


def read_text(path: Path, *, limit: int) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise RulewrightError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise RulewrightError(f"{path} is larger than the limit of {limit:,} bytes")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise RulewrightError(f"{path}:{line}: this is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that neither Ctrl-C nor a second run can leave half of it."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RulewrightError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other runs out of a folder while several files in it change, where the system can."""
    with ExitStack() as cleanup:
        # If the folder cannot be made, the first file to be written will say so.
        with suppress(ImportError, OSError):
            import fcntl

            folder.mkdir(parents=True, exist_ok=True)
            cleanup.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def cache_folder() -> Path:
    """Where results are kept that can be worked out again."""
    if folder := os.environ.get("RULEWRIGHT_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rulewright"
