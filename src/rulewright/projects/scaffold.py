"""Starting a rules project: from the template, or as a copy of a game."""

import keyword
import os
import re
import shutil
import uuid
from pathlib import Path
from string import Template

from rulewright.frontend.load import folder_name
from rulewright.ir.spec import Spec
from rulewright.support.errors import RulewrightError

TEMPLATE = Path(__file__).parents[1] / "template"


def game_name(folder: Path) -> str:
    given = folder.name or folder.resolve().name
    name = given.replace("_", "-")
    # The name becomes a Python package, which the game's proofs import.
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or keyword.iskeyword(name):
        raise RulewrightError(
            f"'{given}' cannot name a game. Use small letters, digits and hyphens, as in my-game;"
            " begin with a letter, and avoid Python's keywords."
        )
    return name


def small_game(name: str) -> dict[Path, bytes]:
    """The files of a project around the template's game."""
    return _filled("project", name) | _filled("game", name)


def copy_of(spec: Spec) -> dict[Path, bytes]:
    """The files of a project that holds this game alone. It keeps its name, so that its records still apply."""
    files = _filled("project", spec.name)
    for part in ("spec", "model", "proofs"):
        for path in sorted((spec.root / part / folder_name(spec.name)).rglob("*")):
            relative = path.relative_to(spec.root)
            if path.is_file() and not any(each.startswith((".", "__pycache__")) for each in relative.parts):
                try:
                    files[relative] = path.read_bytes()
                except OSError as error:
                    raise RulewrightError(f"cannot read {path}: {error.strerror}") from None
    return files


def _filled(part: str, name: str) -> dict[Path, bytes]:
    words = {"name": name, "folder": folder_name(name), "title": name.replace("-", " ").capitalize()}
    files = {}
    for path in sorted((TEMPLATE / part).rglob("*.in")):
        target = path.relative_to(TEMPLATE / part).with_suffix("").as_posix()
        target = target.replace("GAME", words["folder"]).replace("DOT", ".")
        files[Path(target)] = Template(path.read_text(encoding="utf-8")).substitute(words).encode()
    return files


def create(folder: Path, files: dict[Path, bytes]) -> None:
    """Make a new folder, whole or not at all."""
    if os.path.lexists(folder):
        raise RulewrightError(f"{folder} exists already, and `new` never overwrites. Choose another name.")
    draft = folder.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        for path, content in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(content)
        draft.rename(folder)
    except OSError as error:
        raise RulewrightError(f"cannot create {folder}: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
