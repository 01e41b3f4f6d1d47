"""A solver in a process of its own, which can be killed when it hangs and is not missed when it crashes.

Run as a script, with the solver's name. It answers each line of JSON with one.
"""

import json
import os
import signal
import sys
import threading
from queue import SimpleQueue
from typing import Any

#: Z3 multiplies out a power of a power without counting the steps.
_MEGABYTES = 4096


def ask_z3(script: str, effort: int, wants_model: bool, flags: list[str]) -> dict[str, Any]:
    import z3

    z3.set_param(memory_max_size=_MEGABYTES)
    # A fresh context makes the answer depend on the query alone, and not on those before it.
    context = z3.Context()
    # Plain search cancels long sums at once, where Z3's default rewrites them out of shape. The default is the
    # better at bounding them.
    plain = z3.Then("simplify", "propagate-values", "solve-eqs", "simplify", "smt", ctx=context).solver()
    assumed = {name: z3.Bool(name, context) for name in flags}
    ladder = [(plain, max(effort // 2, 1)), (z3.Solver(ctx=context), effort)]
    if flags:  # This one keeps what it has learnt from one choice of flags to the next.
        ladder = [(z3.SimpleSolver(ctx=context), max(effort // 8, 1)), (plain, effort)]
    for solver, limit in ladder:
        solver.set(rlimit=limit, ctrl_c=False, unsat_core=bool(flags))
        solver.from_string(script)
        if (answer := str(solver.check(*assumed.values()))) != "unknown":
            break
    reply: dict[str, Any] = {"answer": answer, "why": solver.reason_unknown() if answer == "unknown" else ""}
    if wants_model and answer == "sat":
        reply["model"] = _constants(z3, solver.model())
    if flags and answer == "unsat":
        reply["needed"] = _fewest(solver, assumed)
    return reply | {"effort": dict(list(solver.statistics())).get("rlimit count", 0)}


def _fewest(solver: Any, assumed: dict[str, Any]) -> list[str]:
    """Tries to do without each flag, the last first."""
    core, left = {str(each) for each in solver.unsat_core()}, dict(assumed)
    for name in reversed(assumed):
        flag = left.pop(name)
        if name in core:
            if str(solver.check(*left.values())) == "unsat":
                core = {str(each) for each in solver.unsat_core()}
            else:
                left[name] = flag
    return [name for name in assumed if name in core]


def _constants(z3: Any, model: Any) -> dict[str, int]:
    cells: dict[str, int] = {}

    def plain(value: Any) -> int:
        if z3.is_bool(value):
            return bool(z3.is_true(value))
        return int(value.as_long()) if z3.is_int_value(value) else cells.setdefault(str(value), len(cells))

    # The model also lists the abbreviations, whose names have no dot, and whose values are slow to read.
    unknowns = (symbol for symbol in model.decls() if symbol.arity() == 0 and "." in symbol.name())
    return {symbol.name(): plain(model[symbol]) for symbol in unknowns}


def ask_cvc5(script: str, effort: int, wants_model: bool, flags: list[str]) -> dict[str, Any]:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("rlimit-per", str(effort))
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    answer = output.strip()
    return (
        {"answer": answer, "why": ""} if answer in ("sat", "unsat") else {"answer": "unknown", "why": answer}
    )


def main() -> None:
    # Ctrl-C reaches the whole process group, and should end this process at once and in silence.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.set_int_max_str_digits(0)  # A model may hold numbers of any length.
    ask = {"Z3": ask_z3, "cvc5": ask_cvc5}[sys.argv[1]]
    requests: SimpleQueue[str] = SimpleQueue()

    def listen() -> None:
        for line in sys.stdin:
            requests.put(line)
        os._exit(0)  # Nobody is left to want the answer that is being worked on.

    threading.Thread(target=listen, daemon=True).start()
    while True:
        print(json.dumps(ask(**json.loads(requests.get()))), flush=True)


if __name__ == "__main__":
    main()
