"""Every rule against its own examples, and dcg against every command that a rule suggests."""

import pytest

import dcg
from dcg.model.rule import as_list
from dcg.packs.library import builtin_packs, read_example, rules_by_id
from dcg.policy.suggestion import LOSSLESS
from dcg.validation import wording_faults

PACKS = builtin_packs()
# The commands that pass a limit are too large to stand in a pack.
RULES = {
    name: rule for pack in PACKS if pack["id"] != "core.limits" for name, rule in rules_by_id(pack).items()
}


@pytest.fixture(scope="module")
def guard(shared_project):
    with shared_project.as_own_environment():
        yield dcg.Guard(shared_project.root, with_packs=[pack["id"] for pack in PACKS])


@pytest.fixture(scope="module")
def lenient_guard(shared_project):
    """strict_git exists to forbid what other packs suggest, such as `git push --force-with-lease`."""
    with shared_project.as_own_environment():
        yield dcg.Guard(shared_project.root, with_packs=[p["id"] for p in PACKS if p["id"] != "strict_git"])


def judge(guard, example):
    shell, command = read_example(example)
    return guard.check(command, shell=shell), shell


@pytest.mark.parametrize("rule_id", RULES)
def test_a_rule_matches_its_examples_and_suggests_what_dcg_allows(guard, lenient_guard, rule_id):
    rule = RULES[rule_id]
    assert all(rule.get(key) for key in ("reason", "advice", "blocks", "allows"))
    for example in as_list(rule["blocks"]):
        verdict, shell = judge(guard, example)
        if rule.get("confirm") == "lease" or "routine" in as_list(rule.get("excuses")):
            # These count only where there is something to lose, which tests/recovery sets up.
            assert rule_id in [finding.rule for finding in verdict.analysis.findings], f"missed {example!r}"
            continue
        own = [ruling for ruling in verdict.rulings if ruling.rule_id == rule_id]
        assert own, f"missed {example!r}; found {verdict.rulings}"
        if instead := verdict.suggestion(own[0]):
            second_opinion = guard if rule_id.startswith("strict_git:") else lenient_guard
            assert second_opinion.check(instead, shell=shell).allowed, f"suggests {instead!r}"
    for example in as_list(rule["allows"]):
        verdict, _ = judge(guard, example)
        assert rule_id not in [ruling.rule_id for ruling in verdict.rulings], f"matched {example!r}"


def test_no_rule_names_a_way_round_the_guard_or_parks_work_in_a_temp_folder():
    assert {name: faults for name, rule in RULES.items() if (faults := wording_faults(rule))} == {}


def test_no_offer_only_looks_or_backs_up():
    looking = {"list", "ls", "show", "status", "info", "get", "describe", "view", "inspect", "plan", "diff"}
    looking |= {"preview", "export", "dump", "download", "snapshot", "backup", "history", "log", "logs", "df"}
    offers = {name: rule.get("instead", "").replace(":", " ").split() for name, rule in RULES.items()}
    assert [name for name, words in offers.items() if looking & {w.split("-")[0] for w in words}] == []


@pytest.mark.parametrize(
    "rule_id", [n for n, rule in RULES.items() if rule.get("instead") not in (None, *LOSSLESS)]
)
def test_an_offer_fits_one_of_its_rules_examples(guard, rule_id):
    verdicts = [judge(guard, example)[0] for example in as_list(RULES[rule_id]["blocks"])]
    assert any(v.suggestion(ruling) for v in verdicts for ruling in v.rulings if ruling.rule_id == rule_id)
