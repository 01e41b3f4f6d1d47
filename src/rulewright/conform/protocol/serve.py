"""The implementation's side of the protocol."""

from collections.abc import Iterable, Iterator, Mapping

from rulewright.conform.protocol.engine import PROTOCOL, Engine
from rulewright.formats.parsing import parse_json
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import BadValue, Json, bad, brief
from rulewright.semantics.moves import decode_move, encode_move
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError


def replies(spec: Spec, engine: Engine, lines: Iterable[bytes], only: Mapping[str, Json]) -> Iterator[Json]:
    """A reply to each request. The engine sees only those that are well formed; the rest are refused with an `error`.

    Games whose parameters differ from `only` are unsupported.
    """
    setup = None
    for line in filter(bytes.strip, lines):
        refusal = "illegal"
        try:
            request = parse_json(line.decode("utf-8-sig", errors="replace"))
            if not isinstance(request, dict) or request.get("op") not in ("start", "apply"):
                raise bad("a request", 'an object whose "op" is "start" or "apply"', request)
            if request["op"] == "start":
                setup, refusal = None, "unsupported"
                setup, reply = _start(spec, engine, request, only)
                yield reply
            elif setup is None:
                raise BadValue('no game has been started: send "start" first')
            else:
                move = decode_move(setup, request.get("move"))
                yield engine.ask({"op": "apply", "move": encode_move(setup, move)})
        except BadValue as error:
            yield {"error": str(error), refusal: str(error)}


def _start(
    spec: Spec, engine: Engine, request: dict[str, Json], only: Mapping[str, Json]
) -> tuple[Setup | None, Json]:
    params = request.get("params", {})
    if not isinstance(params, dict):
        raise bad('"params"', "an object", params)
    if request.get("protocol", PROTOCOL) != PROTOCOL:
        return None, {"unsupported": f"this is protocol {PROTOCOL}"}
    if request.get("game", spec.name) != spec.name:
        return None, {"unsupported": f"this plays only {spec.name}"}
    try:
        setup = Setup(spec, {**only, **params})
        if only and Setup(spec, {**params, **only}).params != setup.params:
            return None, {"unsupported": f"this plays only {brief(dict(only))}"}
    except RulewrightError as error:
        return None, {"unsupported": str(error)}
    if (position := request.get("start")) is not None:
        setup.from_position(position)
    reply = engine.ask({"op": "start", "params": setup.params, "start": position})
    if position is not None and not reply.get("announce", {}).get("positions"):
        return None, {"unsupported": "this engine cannot start from a position"}
    return setup if "state" in reply else None, reply
