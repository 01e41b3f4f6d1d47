import pytest

from rulewright.conform.vectors import vectors
from rulewright.workers.pool import Workers


def test_a_suite_covers_every_branch_and_is_the_same_for_the_same_seed(nim):
    suite = vectors(nim, {}, {})
    reached, branches = suite.coverage.counts["branches"]
    assert reached == branches > 0
    assert any("illegal" in move for record in suite.records.values() for move in record.moves)
    with Workers(2) as workers:
        assert vectors(nim, {}, {}, workers=workers) == suite


@pytest.mark.slow
@pytest.mark.parametrize("game", ["medici", "fresh_fish"])
def test_a_real_suite_reaches_every_rule_in_under_two_megabytes(request, game):
    suite = vectors(request.getfixturevalue(game), {}, {})
    reached, rules = suite.coverage.counts["rules"]
    assert reached == rules
    assert sum(len(each.dumps()) for each in suite.records.values()) < 2_000_000
