from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.conform.judging.findings import finding_of
from rulewright.conform.judging.match import Match
from rulewright.conform.judging.replies import disputed_moves, read_observable
from rulewright.conform.planning.oracle import oracle_for
from rulewright.semantics.moves import Move, Range
from rulewright.semantics.setup import Setup

WORDS = (
    "state legal then illegal by action args min max money ships markers to_move winners medici amount tile"
)
words = st.sampled_from([*WORDS.split(), "chance", "draw", "reveal", "name_price"])
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | words | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
moves = st.fixed_dictionaries({"by": words | junk, "action": words}, optional={"args": junk})
lists = st.lists(moves, max_size=2) | junk
replies = junk | st.fixed_dictionaries(
    {"state": st.dictionaries(words, junk, max_size=3)}, optional={"legal": lists, "then": lists}
)


@settings(max_examples=150)
@given(replies)
def test_no_reply_makes_the_tester_itself_fail(medici, reply):
    class Parrot:
        def ask(self, request):
            return reply

        def stop(self):
            return ""

    # Medici cannot accept first, so whether that is refused or not, one of the replies is wrong.
    discrepancies = Match(oracle_for(Setup(medici)), Parrot(), 0).replay([Move(0, "accept"), Move(0, "draw")])
    assert finding_of(medici, "protocol", discrepancies[0], 1).describe().encode(errors="replace")


limits = st.integers(-4, 4)
listings = st.lists(limits | st.builds(Range, limits | st.none(), limits | st.none()), max_size=4)


@given(listings, listings)
def test_two_lists_are_disputed_exactly_if_they_hold_different_numbers(ours, theirs):
    def numbers(listing):
        ranges = [each if isinstance(each, Range) else (each, each) for each in listing]
        return {
            n
            for low, high in ranges
            for n in range(-9 if low is None else low, 10 if high is None else high + 1)
        }

    found = {
        move.args[0]
        for move in disputed_moves(*([Move(0, "bid", (each,)) for each in it] for it in (ours, theirs)))
    }
    difference = numbers(ours) ^ numbers(theirs)
    assert found <= difference
    assert bool(found) == bool(difference)


def test_unknown_keys_within_an_observable_are_ignored(medici):
    tile = {"good": "dye", "value": 1}
    ship = {"capacity": 3, "harbour": 0, "tiles": [tile]}
    own = ship | {"name": "Stella", "tiles": [tile | {"id": 7}]}
    data = {"medici": [own] * 3, "strozzi": [ship] * 3, "bank": 1}
    assert read_observable(Setup(medici), "ships", data) == {"medici": [ship] * 3, "strozzi": [ship] * 3}
