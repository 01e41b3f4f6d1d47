"""Keeping what a search has found out about a spec."""

import json
from collections.abc import Callable

from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json
from rulewright.support.cache import Cache, digest, toolkit_digest


def cached(spec: Spec, question: object, answer: Callable[[], Json]) -> Json:
    """An answer that holds until the spec, or the code that plays and searches it, changes."""
    key = digest(
        json.dumps([spec.name, question]), toolkit_digest(), *(path.read_bytes() for path in spec.files)
    )
    cache = Cache("rulings")
    if (kept := cache.get(key)) is None:
        cache.put(key, kept := [answer()])
    return kept[0]
