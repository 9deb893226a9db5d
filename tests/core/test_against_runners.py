"""The real runners start a stand-in program, `rec`. dcg must predict just those calls, in their folders."""

import json

import pytest
from support.programs import require
from support.recorder import predicted_and_recorded

MAKE = {
    "Makefile": """\
# a comment: rec never
OUT ?= out
NAMES := a b
NAMES += c
LATE = $(DEFINED_LATER)/x
DEFINED_LATER = late
OBJECTS = $(NAMES:%=$(OUT)/%.o)
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
export SHARED = shared
include mk/*.mk
-include absent.mk

ifeq ($(OUT),out)
  MODE = plain
else ifneq "$(OUT)" "other"
  MODE = changed
else
  MODE = other
endif

define twice
rec once $(1)
@rec again $(1)
endef

define template
$(1)-job: ; rec job $$@ $(2)
endef
$(foreach name,$(NAMES),$(eval $(call template,$(name),$(name)$(name))))

.PHONY: all first
all: first second | third
\t@rec all $@ $< $(MODE) $(LATE) ${OUT} $(HERE) $$SHARED
first:
\t-rec first \\
\t  continued
\tcd src && rec inside
\trec outside
second: LOCAL = local
second: fourth ; rec second # not a word
third:: ; rec third 1
third:: ; +rec third 2
fourth:
ifdef NAMES
\trec fourth $(LOCAL)
else
\trec never
endif
objects: $(OBJECTS)
$(OBJECTS): $(OUT)/%.o:
\trec object $* $(@D) $(@F)
run-%:
\t$(call twice,$*)
nested:
\t$(MAKE) -C sub inner
\trec nested
text:
\trec $(subst a,x,$(NAMES)) $(filter-out b,$(NAMES)) $(word 2,$(NAMES)) $(words $(NAMES)) $(sort z y z)
\trec $(addprefix p/,$(basename a.c d/b.h)) $(notdir a/b) $(suffix a.c) $(if $(NAMES),yes,no) $(or ,b)
\trec $(shell echo from shell) $(wildcard README.md absent) $(findstring b,abc) $(strip  a   b )
""",
    "mk/more.mk": "INCLUDED = yes\n.DEFAULT_GOAL := all\nincluded:\n\trec included $(INCLUDED)\n",
    "sub/Makefile": "OUT = own\nNAMES = own\ninner:\n\trec inner $(OUT) $(NAMES:%=%) $(CURDIR)\n",
    "one.mk": ".ONESHELL:\n.RECIPEPREFIX = >\na:\n>cd src\n>rec one shell\n",
}
MAKE_CALLS = [
    "make",
    "make -j 4 OUT=elsewhere all objects",
    "OUT=other make all",
    "make included run-it b-job text",
    "make nested OUT=given NAMES='two words'",
    "make -n nested third",
    "make -C sub",
    "make -f one.mk",
    "printf 'a:\\n\\trec piped\\n' | make -f -",
]

JUST = {
    "justfile": """\
set positional-arguments
import 'more.just'
mod sub
alias b := build

out := "out" / 'x' + "-y"
export SHARED := if out == "out/x-y" { "same" } else { "changed" }
echoed := `echo captured`

# rec never
default: (build "first") && last
    @rec default {{out}} $SHARED {{ echoed }} {{{{literal}}

build target mode="debug" *rest:
    -rec build {{target}} {{mode}} {{rest}} \\
        continued "$1"

    cd src && rec inside
    rec outside

[no-cd]
here $NAME:
    rec here $NAME {{justfile_directory()}} {{env_var_or_default("ABSENT", "fallback")}}

[private]
[working-directory: 'src']
last:
    #!/usr/bin/env bash
    cd tools
    rec script

[windows]
system:
    rec windows
[unix]
system:
    rec unix {{quote("a b")}}
""",
    "more.just": "imported: system\n  rec imported\n",
    "sub/mod.just": "inner word='w':\n  rec inner {{word}}\n",
}
JUST_CALLS = [
    "just",
    "just out=z",
    "just --set out z default imported",
    "just b one two three four",
    "cd docs && just here name",
    "just sub inner given",
    "just sub::inner",
    "just -f more.just --list; just -n default; just -f sub/mod.just -d docs",
]

PACKAGE = {
    "package.json": json.dumps(
        {
            "name": "top",
            "version": "1.0.0",
            "workspaces": ["packages/*"],
            "scripts": {
                "prefresh": "rec before",
                "fresh": "npm run -s inner -- given && rec fresh",
                "postfresh": "cd src && rec after",
                "inner": "rec inner",
                "test": "rec test",
                "preinstall": "rec preinstall",
                "prepare": "rec prepare",
            },
        }
    ),
    "packages/a/package.json": '{"name": "@s/a", "scripts": {"build": "rec a"}}',
    "packages/b/package.json": '{"name": "b", "scripts": {"build": "rec b"}}',
}
NPM_CALLS = [
    "npm run fresh -- 'two words' --flag",
    "npm run fresh --ignore-scripts",
    "cd docs/guides && npm t",
    "npm --prefix packages/a run build",
    "npm run build -w @s/a",
    "npm run build --workspaces",
    "npm install --offline --no-audit",
]

MISE = {
    "mise.toml": """\
[vars]
out = "out"
[env]
SHARED = "shared"
[tasks]
short = "rec short"
"test:a" = ["rec a 1", "rec a 2"]
"test:b" = { run = "rec b", dir = "src" }
[tasks.all]
alias = "a"
depends = ["test:*", "short given"]
depends_post = "db:reset"
env = { OWN = "own" }
run = "rec all {{vars.out}} {{ config_root }} $SHARED $OWN"
[tasks.script]
run = [{ task = "short" }, '''
#!/bin/bash
cd src
rec script "$1"
''']
""",
    "mise-tasks/db/reset": '#!/bin/sh\n#MISE depends=["test:b"]\nrec reset\n',
}
MISE_CALLS = [
    "mise run a extra",
    "mise short 1 ::: test:b",
    "cd docs && mise r db:reset",
    "mise run script x",
]

CASES = [
    *(("make", MAKE, call) for call in MAKE_CALLS),
    *(("just", JUST, call) for call in JUST_CALLS),
    *(("npm", PACKAGE, call) for call in NPM_CALLS),
    *(("mise", MISE, call) for call in MISE_CALLS),
]


@pytest.mark.parametrize(("runner", "files", "command"), CASES, ids=[case[2] for case in CASES])
def test_dcg_predicts_what_the_runner_starts(project, runner, files, command):
    require(runner)
    for name, content in files.items():
        project.write(name, content, mode=0o755)
    env = {"MISE_TRUSTED_CONFIG_PATHS": str(project.home), "MISE_OFFLINE": "1"}
    predicted, recorded = predicted_and_recorded(project, command, env)
    assert predicted == recorded
