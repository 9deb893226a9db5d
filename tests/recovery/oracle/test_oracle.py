"""A short run of the oracle. `run.py` makes longer ones."""

import pytest
from recovery.oracle.run import explore, report
from support.programs import require

CASES, TURNS = 420, 90


def run(count, **options):
    for program in ("bwrap", "make", "shred"):
        require(program)
    return explore(seed=1, numbers=range(count), **options)


@pytest.fixture(scope="module")
def outcome():
    return run(CASES)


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


def test_no_turn_loses_the_users_work():
    outcome = run(TURNS, turns=True)
    assert not outcome.failures, report(outcome)
    assert outcome.counts["kept, told of a loss"] >= TURNS // 4
