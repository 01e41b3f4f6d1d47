"""Where a game keeps what its book is made from."""

import json
from collections.abc import Callable
from pathlib import Path

import rulewright
from rulewright.frontend.load import folder_name
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json
from rulewright.support.cache import Cache, digest, toolkit_digest


def spec_folder(spec: Spec) -> Path:
    return spec.root / "spec" / folder_name(spec.name)


def is_installed(spec: Spec) -> bool:
    """Whether the game is data inside the package, which is never written to."""
    return spec.root.resolve().is_relative_to(Path(rulewright.__file__).resolve().parent)


def cached(spec: Spec, question: object, answer: Callable[[], Json]) -> Json:
    """An answer that holds until the spec, or the code that plays and searches it, changes."""
    files = (*spec.files, *sorted(Path(__file__).parent.glob("*.py")))
    key = digest(json.dumps([spec.name, question]), toolkit_digest(), *(path.read_bytes() for path in files))
    cache = Cache("rulings")
    if (kept := cache.get(key)) is None:
        cache.put(key, kept := [answer()])
    return kept[0]
