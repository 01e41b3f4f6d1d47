"""Putting a finished book into a folder that may hold other things, and an older book."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from rulewright.errors import RulewrightError
from rulewright.files import locked, write_file

#: For each book in the folder, the files that were written and their digests.
MANIFEST = ".rulebook.json"


def publish(files: Mapping[str, bytes], out: Path, *, group: str) -> None:
    """Replace the files of the last book of this group. No other file, and none edited since, is ever lost."""
    with locked(out):
        _replace(files, out, group)


def _replace(files: Mapping[str, bytes], out: Path, group: str) -> None:
    manifest = _manifest(out)
    earlier = manifest.get(group, {})
    current = {name: [sha256(content).hexdigest()] for name, content in files.items()}
    known = {name: [*earlier.get(name, []), *current.get(name, [])] for name in {**earlier, **current}}
    for name in files:
        if (out / name).exists() and _digest(out / name) not in known[name]:
            raise RulewrightError(
                f"{out / name} is in the way: it was not written by this command, or was edited."
                " Move it, or choose another --out."
            )
    # Noted first, so that the next run knows its own files even if this one is interrupted.
    write_file(out / MANIFEST, json.dumps(manifest | {group: known}, indent=1))
    for name, content in reversed(list(files.items())):
        write_file(out / name, content)
    for name in earlier.keys() - files.keys():
        path = out / name
        if path.resolve().is_relative_to(out.resolve()) and _digest(path) in earlier[name]:
            path.unlink()
    write_file(out / MANIFEST, json.dumps(manifest | {group: current}, indent=1))


def _digest(path: Path) -> str | None:
    try:
        return sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None


def _manifest(out: Path) -> dict[str, dict[str, list[str]]]:
    try:
        data = json.loads((out / MANIFEST).read_bytes())
        return {group: {name: list(each) for name, each in files.items()} for group, files in data.items()}
    except (OSError, ValueError, AttributeError, TypeError):
        return {}
