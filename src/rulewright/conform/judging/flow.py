"""What a wrong value can have come from, and what else it can spoil."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import assert_never

from rulewright.ir import nodes as ir
from rulewright.ir.analysis import body_of, callee, function, reach, variables_read
from rulewright.ir.spec import Spec
from rulewright.search.coverage import CoverageMap, Mask, coverage_map


class Flow:
    """Speaks of *subjects*: observables, theorems, and the legality of actions, each by its name."""

    def __init__(self, coverage: CoverageMap) -> None:
        self._coverage, spec = coverage, coverage.spec
        #: For each variable: the formulas that decide its next value, the rules on the way, and those that set it.
        self._feeds: dict[str, dict[int, ir.Expr]] = defaultdict(dict)
        self._callers: dict[str, set[str]] = defaultdict(set)
        self._setters: dict[str, set[str]] = defaultdict(set)
        for root in (spec.opening, *(action.effect for action in spec.actions.values())):
            self._follow([ir.Do(spec.effects[root].span, root, (), False)], (), ())
        self._sources = {name: variables_read(spec, *self._feeds[name].values()) for name in spec.variables}

        def call(name: str) -> list[ir.Expr]:
            return [ir.Call(spec.definitions[name].span, spec.definitions[name].body.type, name, ())]

        guards = {legality(name): [each.condition for each in it.guards] for name, it in spec.actions.items()}
        self._formulas = {
            **{claim(id): call(each.function) for id, each in spec.theorems.items() if each.function},
            **{name: call(each) for name, each in (spec.observables | spec.views).items()},
            **guards,
            "to_move": [each for conditions in guards.values() for each in conditions],
        }
        self._reads = {name: variables_read(spec, *formulas) for name, formulas in self._formulas.items()}
        self.spoilt_by, self.suspects = cache(self._spoilt_by), cache(self._suspects)

    def _follow(
        self, statements: Sequence[ir.Statement], context: tuple[ir.Expr, ...], rules: tuple[str, ...]
    ) -> None:
        for statement in statements:
            match statement:
                case ir.Assign(variable=variable, value=value):
                    self._feeds[variable] |= {id(each): each for each in (*context, value)}
                    self._callers[variable].update(rules)
                    self._setters[variable].update(rules[-1:])
                case ir.Bind(value=value):
                    context = (*context, value)
                case ir.When(test=test, yes=yes, no=no):
                    self._follow(yes, (*context, test), rules)
                    self._follow(no, (*context, test), rules)
                case ir.Do(effect=name, args=args):
                    effect = self._coverage.spec.effects[name]
                    self._follow(
                        effect.body, (*context, *args), (*rules, effect.rule) if effect.rule else rules
                    )
                case ir.Each(source=source, body=body):
                    self._follow(body, (*context, source), rules)
                case ir.Show():
                    pass
                case _:
                    assert_never(statement)

    def _spoilt_by(self, observable: str) -> frozenset[str]:
        """The subjects that cannot be trusted for the rest of a game, once this observable has gone wrong."""
        tainted = set(self._reads[observable])
        while more := {name for name, sources in self._sources.items() if sources & tainted} - tainted:
            tainted |= more
        return frozenset({observable, *(name for name, reads in self._reads.items() if reads & tainted)})

    def roots(self, wrong: Collection[str]) -> tuple[str, ...]:
        """Of observables that go wrong together, those that do not merely follow from another. Plainest first."""
        own = [name for name in wrong if name not in ("to_move", "winners")] or wrong
        first = (
            name
            for name in own
            if not any(name in self.spoilt_by(other) and other not in self.spoilt_by(name) for other in own)
        )
        return tuple(sorted(first, key=lambda name: (len(self._reads[name]), name)))

    def _suspects(self, subject: str, agreed: frozenset[str]) -> tuple[Mask, Mask]:
        """The points that can make a subject wrong while other observables agree, and the rules nearest to it."""
        agreed -= {"to_move", "winners"}
        reads = self._reads.get(subject, set())
        vouched = {variable for name in agreed for variable in self._reads[name]}
        variables = reads - vouched or (reads if len(reads) <= 2 else set())
        cleared = self._points(each for name in agreed for each in self._formulas[name])
        own = self._points(self._formulas.get(subject, [])) & ~cleared
        feeding = self._points(each for name in variables for each in self._feeds[name].values())
        callers = self._coverage.of_rules(id for name in variables for id in self._callers[name])
        setters = self._coverage.of_rules(id for name in variables for id in self._setters[name])
        return own | feeding | callers, setters | (own & self._coverage.of_rules(self._coverage.spec.rules))

    def shown_only_by(self, observables: Collection[str]) -> Mask:
        """The points that make no difference to any move, or to any other observable."""
        spec = self._coverage.spec
        roots = [spec.opening, *(action.effect for action in spec.actions.values())]
        others = (each for name in spec.observables.keys() - observables for each in self._formulas[name])
        theirs = self._points(
            each for name in spec.observables.keys() & observables for each in self._formulas[name]
        )
        return theirs & ~self._points([*body_of(spec, *roots), *others])

    def _points(self, formulas: Iterable[ir.Node]) -> Mask:
        spec = self._coverage.spec
        nodes = list(reach(spec, *formulas))
        rules = (function(spec, name).rule for name in map(callee, nodes) if name)
        spans = {node.span for node in nodes}
        return self._coverage.within(spans) | self._coverage.of_rules(rules)


@lru_cache(maxsize=4)
def flow_of(spec: Spec) -> Flow:
    return Flow(coverage_map(spec))


def legality(action: str) -> str:
    return f"legality of {action}"


def choices_of(player: object) -> str:
    """A player as moves name them. An engine may choose for those whose choices are not compared."""
    return f"choices of {player}"


def claim(theorem: str) -> str:
    return f"theorem {theorem}"
