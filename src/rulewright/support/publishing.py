"""Writing into a folder that may hold other things. Only what Rulewright wrote, and nobody changed, gives way."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from rulewright.support.errors import RulewrightError
from rulewright.support.files import as_bytes, cache_folder, check_writable, locked, write_file

#: Not a `*.json`, since those are all taken for records in a folder of vectors.
MANIFEST = ".rulewright-files"

#: By a file's name, the digests of what Rulewright may have left in it.
_Digests = dict[str, list[str]]


class InTheWay(RulewrightError):
    """Somebody else's file has the name of one that was to be written. Nothing has changed."""


@dataclass(frozen=True)
class Outlet:
    """A group of files in a folder. A manifest there has the digests of each group's files as they were written."""

    folder: Path
    group: str
    #: Whether a file that no manifest lists is one of the group, and unchanged. Release 0.1 listed only books.
    recognises: Callable[[Path], bool] = lambda _: False
    manifest: str = MANIFEST

    def check(self) -> None:
        """For use before long work."""
        check_writable(self.folder / self.manifest, named=self.folder)

    def add(self, files: Mapping[str, str | bytes]) -> None:
        """Write these files, and leave the rest of the group alone."""
        with locked(self.folder):
            listed = self._groups().get(self.group, {})
            earlier = listed | self._recognised(self.folder / name for name in files if name not in listed)
            self._note(earlier | self._write(files, earlier))

    def replace(self, files: Mapping[str, str | bytes]) -> None:
        """Write these files in place of the whole group."""
        with locked(self.folder):
            earlier = self._groups().get(self.group) or self._recognised(self.folder.glob("*"))
            written = self._write(files, earlier)
            for name in earlier.keys() - files.keys():
                path = self.folder / name
                is_inside = path.resolve().is_relative_to(self.folder.resolve()) and not path.is_symlink()
                if is_inside and _holds(path, earlier[name]):
                    path.unlink()
            self._note(written)

    def _write(self, files: Mapping[str, str | bytes], earlier: _Digests) -> _Digests:
        written = {name: [_digest(as_bytes(content))] for name, content in files.items()}
        either = earlier | {name: [*earlier.get(name, []), *written[name]] for name in files}
        foreign = []
        for name in files:
            check_writable(path := self.folder / name)
            if path.is_file() and not _holds(path, either[name]):
                foreign.append(path)
        if foreign:
            raise _in_the_way(foreign)
        # Noted first, so that the next run knows its own files even if this one is interrupted.
        self._note(either)
        # A book's front page is its first file, and must not lead to pages that are not there yet.
        for name in reversed(list(files)):
            write_file(self.folder / name, files[name])
        return written

    def _recognised(self, paths: Iterable[Path]) -> _Digests:
        found = {}
        for path in paths:
            with suppress(RulewrightError, OSError):
                if path.is_file() and self.recognises(path):
                    digest = _digest(content := path.read_bytes())
                    found[path.relative_to(self.folder).as_posix()] = [digest]
                    # Without a digest to go by, an edit that is true to the form can be overlooked.
                    write_file(cache_folder() / "replaced" / f"{digest[:8]}-{path.name}", content)
        return found

    def _groups(self) -> dict[str, _Digests]:
        try:
            data = json.loads((self.folder / self.manifest).read_bytes())
            return {
                group: {name: list(each) for name, each in files.items()} for group, files in data.items()
            }
        except (OSError, ValueError, AttributeError, TypeError):
            return {}

    def _note(self, files: _Digests) -> None:
        text = json.dumps(self._groups() | {self.group: files}, indent=1)
        write_file(self.folder / self.manifest, f"{text}\n")


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _holds(path: Path, digests: list[str]) -> bool:
    """Other line ends are no edit: Git may change them when it checks a file out."""
    with suppress(OSError):
        if path.is_file():
            content = path.read_bytes()
            return _digest(content) in digests or _digest(content.replace(b"\r\n", b"\n")) in digests
    return False


def _in_the_way(paths: list[Path]) -> InTheWay:
    first, *others = paths
    names = ", ".join(each.name for each in others[:5]) + (
        f" and {len(others) - 5} more" if others[5:] else ""
    )
    return InTheWay(
        f"{first} is in the way: it was not written by this command, or was edited."
        + (f" The same goes for {names}." if others else "")
        + f" Move {'them' if others else 'it'}, or choose another folder."
    )
