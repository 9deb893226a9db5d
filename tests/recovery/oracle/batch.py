"""Runs inside the sandbox: checks the cases that it is given, and prints a line of JSON for each."""

import itertools
import json
import os
import sys
import traceback
from dataclasses import asdict
from random import Random

from checking import Case, Failure
from lines import Writer
from session import Session
from states import State
from steps import TurnWriter
from trial import Trial
from turn_checking import TurnCase
from world import World


def main():
    if os.getpid() > 2 or not os.statvfs("/").f_flag & os.ST_RDONLY:
        sys.exit("this runs destructive commands; start it through run.py")
    job = json.load(sys.stdin)
    seed, world = job["seed"], World(f"{job['top']}/world")
    os.environ.update(HOME=world.home, TMPDIR=world.temp)
    session = Session(f"{job['top']}/guard", world.project)
    for state_number, cases in itertools.groupby(job["cases"], key=lambda pair: pair[0]):
        os.chdir("/")
        state = State(world, Random(f"{seed} state {state_number}"), for_turns=job["turns"])
        trial = Trial(state)
        for _, number in cases:
            rng = Random(f"{seed} case {number}")
            if job["turns"]:
                case = TurnCase(trial, session, TurnWriter(state, rng).turn(), rng)
            else:
                case = Case(trial, session, Writer(state, rng).line(), rng)
            print(json.dumps(_result(trial, case, number)), flush=True)
    print(json.dumps({"cpu": sum(os.times()[:4])}))


def _result(trial, case, number):
    try:
        case.check()
    except Exception as error:
        case.failures.append(Failure("crashed", type(error).__name__, traceback.format_exc(-3), []))
    shorten = trial.world.shorten
    about = {"case": number, "mode": case.mode, "state": trial.state.features, "line": case.text}
    failures = [
        about
        | asdict(failure)
        | {"message": shorten(failure.message), "details": [*map(shorten, failure.details)]}
        for failure in case.failures
    ]
    return {"counts": {"cases": 1, **case.counts}, "failures": failures}


if __name__ == "__main__":
    main()
