"""What a rule has to do with the rest of its spec: helpers, rulings, parameters, theorems and clauses."""

from collections.abc import Iterable, Iterator

from rulewright.book.errors import BookFault
from rulewright.ir import nodes as ir
from rulewright.ir.analysis import (
    all_guards,
    body_of,
    callee,
    function,
    functions_called,
    reach,
    rulings_asked,
    variables_read,
)
from rulewright.ir.prose import quoted
from rulewright.ir.spec import Function, Parameter, Rule, Spec, Theorem
from rulewright.semantics.setup import Setup


def _own_nodes(spec: Spec, rule: Rule) -> list[ir.Node]:
    """The rule's formula with its helpers, but without the other rules that it calls."""
    return list(reach(spec, *body_of(spec, rule.function), into_rules=False))


def _quoted(spec: Spec, rule: Rule) -> list[ir.Expr | str]:
    return [spec.placeholders[name] for name in quoted(rule.text)]


def values_quoted(setup: Setup, text: str) -> Iterator[ir.Expr]:
    """The values in a text, and in the readings that it quotes."""
    for meaning in map(setup.spec.placeholders.get, quoted(text)):
        if isinstance(meaning, str):
            yield from values_quoted(
                setup, setup.spec.rulings[meaning].readings[setup.readings[meaning]].text
            )
        elif meaning:
            yield meaning


def helpers_of(spec: Spec, rule: Rule) -> list[Function]:
    """The functions of its own file that a rule calls. Those of other files are the game's common vocabulary."""
    names = dict.fromkeys(name for node in _own_nodes(spec, rule) if (name := callee(node)))
    called = (function(spec, name) for name in names if name not in spec.constants)
    return [each for each in called if not each.rule and each.span.source == rule.span.source]


def rulings_of(spec: Spec, rule: Rule) -> list[str]:
    named = rulings_asked(spec, *body_of(spec, rule.function), into_rules=False)
    return [id for id in spec.rulings if id in named or id in _quoted(spec, rule)]


def parameters_of(spec: Spec, rule: Rule) -> list[Parameter]:
    """The parameters that the rule's own sentence or formula names."""
    values = (each for each in _quoted(spec, rule) if isinstance(each, ir.Expr))
    nodes = ir.walk(*body_of(spec, rule.function), *values)
    named = {node.name for node in nodes if isinstance(node, ir.ParameterValue)}
    return [each for name, each in spec.parameters.items() if name in named]


def headlines(spec: Spec) -> list[Theorem]:
    return [each for each in spec.theorems.values() if not each.is_helper]


def parts_of(spec: Spec, theorem: Theorem) -> list[Function]:
    """What a claim consists of: its function, its `until`, and what these call that the rules do not show."""
    own = [name for name in (theorem.function, theorem.until) if name]
    called = [name for name in functions_called(spec, *body_of(spec, *own)) if name.startswith("proofs.")]
    return [function(spec, name) for name in dict.fromkeys([*own, *called])]


def rules_under(spec: Spec, theorem: Theorem) -> list[Rule]:
    """The rules that a theorem rests on. One about all of play rests on what decides which moves are legal."""
    if theorem.kind in ("no-dead-end", "ranking"):
        effects = [action.effect for action in spec.actions.values()]
        used = {spec.outcome, *effects, *functions_called(spec, *all_guards(spec))}
    else:
        used = _functions_under(spec, theorem)
    if theorem.kind == "transition" and theorem.actions:
        used &= _run_by(spec, theorem.actions)
    # Every proof starts from the opening, even where that only leaves a variable blank.
    return [rule for rule in spec.rules.values() if rule.function in (*used, spec.opening)]


def rules_behind(spec: Spec, theorem: Theorem) -> list[Rule]:
    """All the rules that its proof goes through: those of the opening and of each move that it has to look at."""
    is_local = theorem.kind == "transition" and theorem.uses == ()
    used = _run_by(spec, (is_local and theorem.actions) or spec.actions)
    used |= {spec.outcome, *functions_called(spec, *body_of(spec, spec.opening, spec.outcome))}
    return [rule for rule in spec.rules.values() if rule.function in used]


def _run_by(spec: Spec, actions: Iterable[str]) -> set[str]:
    effects = [spec.actions[name].effect for name in actions]
    return {*effects, *functions_called(spec, *body_of(spec, *effects))}


def _functions_under(spec: Spec, theorem: Theorem) -> set[str]:
    """What the claim and the invariants that it uses call, what applies those, and what sets the claim's variables."""
    claims = [
        each.function
        for each in (theorem, *(spec.theorems[id] for id in theorem.uses or ()))
        if each.function
    ]
    called = set(functions_called(spec, *body_of(spec, *claims)))
    quoted_rules = called & {rule.function for rule in spec.rules.values()}
    spoken_of = variables_read(spec, *body_of(spec, claims[0])) | set(theorem.kept_in)
    used = set(called)
    for rule in spec.rules.values():
        nodes = _own_nodes(spec, rule)
        if any(isinstance(node, ir.Assign) and node.variable in spoken_of for node in nodes):
            used |= {
                rule.function,
                *functions_called(spec, *(node for node in nodes if isinstance(node, ir.Call))),
            }
        elif any(callee(node) in quoted_rules for node in nodes):
            used.add(rule.function)
    return used


def check_traceability(spec: Spec) -> None:
    """A spec that lists the clauses of its source must account for each of them, and for each of its rules."""
    if spec.clauses and (gaps := list(_gaps(spec))):
        raise BookFault("\n".join([f"the rules of {spec.name} and their source do not match:", *gaps]))


def _gaps(spec: Spec) -> Iterator[str]:
    cited = {clause for rule in spec.rules.values() for clause in rule.cites}
    for clause in spec.clauses:
        if clause not in cited:
            yield f"  no rule cites the clause {clause}. Add it to the `cites` of the rule that implements it."
    for rule in spec.rules.values():
        if not (rule.cites or rule.source or rulings_of(spec, rule)):
            yield f"  {rule.span}: the rule {rule.id} has no clause, ruling or source. Give it `cites` or `source`."
