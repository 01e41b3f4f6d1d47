"""Which of a spec's names mean something to a player, and which are mere bookkeeping."""

from rulewright.ir import types
from rulewright.ir.analysis import all_guards, body_of, playing_functions, variables_read
from rulewright.ir.spec import Spec, StateVariable


def observed_variables(spec: Spec) -> set[str]:
    """Those behind what the players can see."""
    return variables_read(spec, *body_of(spec, *_observables(spec) - {spec.outcome}))


def steering_variables(spec: Spec) -> set[str]:
    """Those that only say who is to do what next, which the next move shows anyway, or that only remember."""
    observed, guarding = observed_variables(spec), variables_read(spec, *all_guards(spec))

    def steers(name: str, variable: StateVariable) -> bool:
        if isinstance(variable.type, types.HistoryType):
            return name not in observed
        if variable.type == spec.players:
            return name in guarding
        if variable.type == types.SetType(spec.players):
            return name in guarding - observed
        # A phase or a flag, unless the spec takes the trouble to describe it or to show it.
        is_mute = not variable.text and name not in spec.observables and name not in observed - guarding
        return is_mute and isinstance(variable.type, types.BoolType | types.EnumType)

    return {name for name, each in spec.variables.items() if steers(name, each)}


def described_numbers(spec: Spec) -> list[str]:
    """The helper definitions that give a number and have a docstring, such as the value of a cargo."""
    playing = set(playing_functions(spec)) - _observables(spec)
    helpers = [each for each in spec.definitions.values() if each.name in playing and not each.rule]
    return [each.name for each in helpers if each.text and each.body.type == types.INT]


def names_in_captions(spec: Spec) -> list[str]:
    steering = steering_variables(spec)
    return [*(name for name in spec.variables if name not in steering), *described_numbers(spec)]


def _observables(spec: Spec) -> set[str]:
    return {*spec.observables.values(), *spec.views.values()}
