"""Reading text as people's editors save it, and writing files whole or not at all."""

import errno
import json
import os
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from rulewright.support.errors import RulewrightError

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


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that neither Ctrl-C nor a second run can leave half of it.

    The file keeps its permissions. A link, a pipe or a device is written through.
    """
    with _writing(path):
        old = _status(path)
        if old and (descriptor := _own_stream(old)):
            # Even if it is a file, as in `--junit /dev/stdout > log`, it holds what the command has printed.
            sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(as_bytes(content))
        elif old and not stat.S_ISREG(old.st_mode):
            path.write_bytes(as_bytes(content))
        else:
            _replace(path.resolve(), as_bytes(content), old)


def check_writable(path: Path, *, named: Path | None = None) -> None:
    """Raise now what `write_file` would raise after long work. This changes nothing."""
    with _writing(named or path):
        old = _status(path)
        if old is None or (stat.S_ISREG(old.st_mode) and not _own_stream(old)):
            TemporaryFile(dir=next(filter(Path.exists, path.resolve().parents))).close()


def has_content(path: Path) -> bool:
    """Whether an output holds anything to keep. A pipe does not, and reading it would wait for ever."""
    return path.is_file() and path.stat().st_size > 0


def is_same_file(one: Path, other: Path) -> bool:
    """Whatever links lead there, and even if it is yet to be written."""
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RulewrightError(f"cannot write {path}: {error.strerror}") from None
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        raise RulewrightError(f"cannot write {path}: {error.encoding} has no {lacking!a}") from None


def _status(path: Path) -> os.stat_result | None:
    """Of what is about to be overwritten, if there is anything. It is an error if it may not be."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(status.st_mode):
        raise OSError(errno.EISDIR, "it is a folder")
    if not (_own_stream(status) or os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only")
    return status


def _own_stream(status: os.stat_result) -> int | None:
    """The descriptor of standard output or standard error, if that is the file."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def _replace(path: Path, content: bytes, old: os.stat_result | None) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        # Nobody gets to read the draft of a file that they may not read.
        draft.touch(0o600 if old else 0o666)
        draft.write_bytes(content)
        if old:
            # Only root may give a file away, and some file systems know neither owners nor modes.
            with suppress(OSError, AttributeError):
                os.chown(draft, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
