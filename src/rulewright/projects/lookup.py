"""Rules projects: folders with `spec/`, and perhaps `model/` and `proofs/`, each holding a folder per game."""

import hashlib
import importlib.machinery
import importlib.util
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from rulewright.frontend.load import folder_name, load_spec
from rulewright.ir.spec import Spec
from rulewright.support.errors import RulewrightError, unknown

_PACKAGE = Path(__file__).resolve().parents[1]


def bundled_project() -> Path:
    """The games that come with Rulewright: data in a wheel, and the repository itself in a checkout."""
    return _PACKAGE / "bundled" if (_PACKAGE / "bundled" / "spec").is_dir() else _PACKAGE.parents[1]


def games_in(root: Path) -> list[str]:
    return sorted(path.parent.name.replace("_", "-") for path in root.glob("spec/*/__init__.py"))


def find_project(given: Path | None = None) -> Path:
    """The project given, or else the one at or above the current folder, or else the bundled one."""
    if given is not None:
        if not games_in(given):
            raise RulewrightError(f"{given} is not a rules project: it has no spec/GAME/__init__.py")
        return given.resolve()
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if games_in(folder)), bundled_project())


def find_spec(game: str, project: Path | None = None) -> Spec:
    roots = (find_project(project), bundled_project())
    for root in roots:
        if game in games_in(root):
            return load_spec(root, game)
    error = unknown("game", game, {name for root in roots for name in games_in(root)})
    raise error if project else RulewrightError(f"{error} For a game of another folder, give --project.")


def spec_folder(spec: Spec) -> Path:
    return spec.root / "spec" / folder_name(spec.name)


def is_installed(spec: Spec) -> bool:
    """Whether the game is data inside the package, which is never written to."""
    return spec.root.resolve().is_relative_to(_PACKAGE)


def model_folder(spec: Spec) -> Path:
    return spec.root / "model" / folder_name(spec.name)


def proofs_folder(spec: Spec) -> Path:
    return spec.root / "proofs" / folder_name(spec.name)


def import_model(spec: Spec, module: str = "__init__") -> ModuleType | None:
    """A file of the game's `model/` folder, if it exists."""
    return import_from(model_folder(spec), module)


class ModelExits(RulewrightError):
    """A project's code has tried to end the process as it was loaded."""


def import_from(folder: Path, module: str = "__init__") -> ModuleType | None:
    """This is the only place where a project's code is loaded. What it prints is no part of a report."""
    if not (folder / f"{module}.py").is_file():
        return None
    try:
        with redirect_stdout(sys.stderr):
            package = _import_package(folder)
            return (
                package if module == "__init__" else importlib.import_module(f"{package.__name__}.{module}")
            )
    except (Exception, SystemExit) as error:
        kind = ModelExits if isinstance(error, SystemExit) else RulewrightError
        raise kind(f"cannot load {folder / module}.py: {type(error).__name__}: {error}") from error


def reference_game(spec: Spec) -> Callable[[dict[str, Any], dict[str, str]], Any] | None:
    """The class `Game` of the reference engine, which takes parameters and readings."""
    return getattr(import_model(spec), "Game", None)


def no_reference_game(spec: Spec) -> RulewrightError:
    return RulewrightError(f"{spec.name} has no reference engine: {model_folder(spec)} has no class Game")


@cache
def _import_package(folder: Path) -> ModuleType:
    # Two projects may each have a game of one name, so the package is named after its path.
    name = f"rulewright_model_{hashlib.sha256(bytes(folder)).hexdigest()[:12]}"
    found = importlib.machinery.ModuleSpec(name, None, is_package=True)
    found.submodule_search_locations = [str(folder)]
    if (folder / "__init__.py").is_file():
        found = importlib.util.spec_from_file_location(name, folder / "__init__.py") or found
    package = sys.modules[name] = importlib.util.module_from_spec(found)
    if found.loader:
        found.loader.exec_module(package)
    return package
