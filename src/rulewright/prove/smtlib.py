"""Printing a query as standard SMT-LIB. The text depends on the formulas alone, so it can key a cache."""

import re
from collections import Counter
from collections.abc import Sequence

from rulewright.prove.linear import is_linear, is_negation
from rulewright.prove.terms import BOOL, INT, OPAQUE, Formula, Number, Symbol, Term, sort_of, visible

_STANDARD = {"not", "and", "or", "ite", "=", "<=", "+", "*", "div", "mod"}


def escaped(name: str) -> str:
    """A name in the characters that SMT-LIB allows. Different names stay different."""
    return re.sub(r"[^A-Za-z0-9_.]", lambda match: f"${ord(match[0])}$", name)


def script(assertions: Sequence[Formula]) -> str:
    terms = list(visible(assertions))
    uses = Counter(arg for each in terms if each.op not in OPAQUE for arg in each.args) + Counter(assertions)
    texts: dict[Term, str] = {}
    declarations: dict[str, str] = {}
    definitions: list[str] = []

    def text(value: Number) -> str:
        if isinstance(value, Term):
            return texts.get(value) or str(value.op)
        return str(value).lower() if value >= 0 else f"(- {-value})"

    for each in terms:
        op, args = each.op, each.args
        if op == "forall":
            texts[each] = f"(forall (({text(args[0])} Int)) {text(args[1])})"
            continue
        if each in each.free:
            continue
        if is_negation(each):
            name, args = "-", args[1:]
        elif isinstance(op, Symbol):
            name = escaped(op.name)
        elif op in OPAQUE:
            name, args = f"{op}{len(declarations)}", tuple(sorted(each.free, key=text))
        else:
            # Each board has its own `connected`, `row` and so on.
            name = (
                op if op in _STANDARD else f"{op}.{next(filter(_is_declared, map(sort_of, (*args, each))))}"
            )
        if op not in _STANDARD and name not in declarations:
            declarations[name] = f"(declare-fun {name} ({' '.join(map(sort_of, args))}) {each.sort})"
        texts[each] = f"({name} {' '.join(map(text, args))})" if args else name
        if not each.free and len(texts[each]) > (30 if uses[each] > 1 else 1000):
            name = f"t{len(definitions)}"
            definitions.append(f"(define-fun {name} () {each.sort} {texts[each]})")
            texts[each] = name

    sorts = dict.fromkeys(each.sort for each in terms if _is_declared(each.sort))
    lines = [f"(set-logic {_logic(terms)})", *(f"(declare-sort {sort} 0)" for sort in sorts)]
    lines += [*declarations.values(), *definitions, *(f"(assert {text(each)})" for each in assertions)]
    return "\n".join([*lines, "(check-sat)", ""])


def _is_declared(sort: str) -> bool:
    return sort not in (BOOL, INT)


def _logic(terms: Sequence[Term]) -> str:
    has_quantifiers = any(each.op == "forall" for each in terms)
    return f"{'' if has_quantifiers else 'QF_'}UF{'L' if all(map(is_linear, terms)) else 'N'}IA"
