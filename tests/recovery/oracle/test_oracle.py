"""A short run of the oracle. `run.py` makes longer ones."""

import pytest
from recovery.oracle.run import explore, report
from support.programs import require

CASES = 420


@pytest.fixture(scope="module")
def outcome():
    for program in ("bwrap", "make", "shred"):
        require(program)
    return explore(seed=1, numbers=range(CASES))


def test_each_property_is_exercised(outcome):
    least = {
        "cases": CASES,
        "excused, had an effect": 15,
        "promised, had an effect": 5,
        "offered": 5,
        "gate": 5,
        "gate, verdict turned": 1,
    }
    assert {name: outcome.counts[name] for name in least if outcome.counts[name] < least[name]} == {}


def test_every_promise_holds(outcome):
    assert not outcome.failures, report(outcome)
