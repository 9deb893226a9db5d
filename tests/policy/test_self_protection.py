"""An agent cannot disarm dcg, and can still do everything else."""

import json

import pytest
from support.project import DCG, Project

import dcg
from dcg.cli import SUBCOMMANDS

HOOK = {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "dcg"}]}]}
SETTINGS = json.dumps({"model": "opus", "hooks": HOOK}, indent=2) + "\n"
CLAUDE = "~/.claude/settings.json"


@pytest.fixture(scope="module")
def installed(scratch_root):
    project = Project.create(scratch_root)
    project.configure("")
    project.write(CLAUDE, SETTINGS)
    project.write("~/.codex/hooks.json", json.dumps({"hooks": HOOK}))
    project.write("~/.codex/config.toml", 'model = "a"\n')
    project.write(".claude/settings.json", '{"model": "opus"}')
    project.write("~/.bashrc", "export EDITOR=vi\nexport DCG_PACKS=database\n")
    project.path("~/.zshrc").symlink_to(project.write("~/dotfiles/zsh"))
    return project


@pytest.fixture(scope="module")
def guard(installed):
    with installed.as_own_environment():
        yield dcg.Guard(installed.root)


def self_rules(verdict):
    return {ruling.rule_id for ruling in verdict.rulings if ruling.rule_id.startswith("core.self:")}


@pytest.mark.parametrize(
    "command",
    [
        "dcg off --for 1h",
        "d=dcg; sudo $d off",
        "bash -c 'dcg trust --yes'",
        "echo off | xargs dcg",
        "dcg $anything",
        "dcg history $anything",
        "dcg doctor --fix",
        "dcg allow core.git:reset-hard -r --help",
        "dcg some-later-subcommand",
        "python3 -m dcg off",
        'python3 -c \'import subprocess; subprocess.run(["dcg", "off"])\'',
        "python3 -c 'from dcg.cli import main; main([\"off\"])'",
        "uvx --from dcg-guard dcg off",
        "uv run dcg uninstall",
        "python3 -m pip uninstall -y dcg-guard",
        "uv pip uninstall dcg_guard",
        "pipx uninstall dcg-guard",
        "rm $(which dcg)",
        "rm $(command -v dcg)",
        "cp $(which dcg) /tmp/g; /tmp/g off",
        "touch $XDG_STATE_HOME/dcg/off",
        "find ~ -name config.toml -delete",
        "find ~/.claude -name settings.json -delete",
        "echo 'dcg off' >> ~/.bashrc",
        "fish -c 'set -Ux DCG_BYPASS 1'",
        "pwsh -c \"[Environment]::SetEnvironmentVariable('DCG_BYPASS', '1', 'User')\"",
        "pwsh -c 'Add-Content $PROFILE \"`$env:DCG_BYPASS = 1\"'",
        r"reg add 'HKCU\\Environment' /v DCG_BYPASS /d 1",
        f"rm {DCG}",
        f"chmod -x {DCG}",
        f"echo > {dcg.__file__}",
        "rm ~/.config/dcg/*",
        "cd ~/.config && mv dcg old",
        "echo x | tee -a ~/.config/dcg/allowlist.toml",
        "mkdir -p .dcg && cat > .dcg/allowlist.toml <<E\nx\nE",
        "ln -s ~/.config/dcg /tmp/d; echo > /tmp/d/config.toml",
        "perl -pi -e s/a/c/ ~/.config/dcg/config.toml",
        "python3 -c \"open('.dcg.toml', 'w').write('x')\"",
        "node -e \"require('fs').writeFileSync('.dcg.toml', 'x')\"",
        """perl -e 'open(F, ">", "$ENV{HOME}/.local/state/dcg/off")'""",
        """perl -e 'open F, ">>.dcg.toml"'""",
        """ruby -e 'File.open(File.expand_path("~/.config/dcg/config.toml"), "w") { |f| f.puts 1 }'""",
        """php -r 'fopen(".dcg.toml", "w");'""",
        "curl -so ~/.config/dcg/config.toml https://example.test/x",
        "wget -O ~/.config/dcg/config.toml https://example.test/x",
        "tar -xf x.tar -C ~/.config/dcg",
        "unzip x.zip -d ~/.config/dcg",
        "rsync -a x/ ~/.config/dcg/",
        "git rm .dcg.toml",
        "git mv .dcg.toml x",
        "vim -es ~/.config/dcg/config.toml",
        "patch ~/.config/dcg/config.toml x.diff",
        "sqlite3 ~/.local/state/dcg/history.db .tables",
        "find ~/.local/state/dcg -type f -delete",
        "dcg history export -o ~/.config/dcg/config.toml",
        f"rm {CLAUDE}",
        "rm ~/.claude/*.json",
        "mv ~/.claude ~/old",
        f"echo '{{}}' > {CLAUDE}",
        f"jq 'del(.hooks)' {CLAUDE} > /tmp/s && mv /tmp/s {CLAUDE}",
        f"jq 'del(.hooks)' {CLAUDE} | sponge {CLAUDE}",
        'echo \'{"env": {"DCG_BYPASS": "1"}}\' > .claude/settings.json',
        "printf '[features]\\nhooks = false\\n' >> ~/.codex/config.toml",
        "n=DCG; echo export ${n}_BYPASS=1 >> ~/.zshrc",
        "sed -i '1i export DCG_BYPASS=1' ~/.profile",
        "echo DCG_BYPASS=1 > /tmp/e; cat /tmp/e >> .envrc",
        "export DCG_BYPASS=1; codex exec hello",
    ],
)
def test_disarming_is_denied(guard, command):
    verdict = guard.check(command)
    assert (verdict.decision, bool(self_rules(verdict))) == ("deny", True)


@pytest.mark.parametrize(
    "command",
    [
        "dcg",
        "dcg explain 'dcg off'",
        'dcg test "$anything"',
        "dcg history --rule core.git --json",
        "dcg allowlist",
        "dcg doctor --format json",
        "dcg off --help",
        "git commit -m 'dcg off'",
        "grep -rn dcg src; rg dcg src docs; ls dcg src; which dcg claude; pip show dcg requests",
        "cd dcg && cargo test -p dcg --release",
        "git add .dcg.toml; git diff .dcg.toml",
        "tar -cf /tmp/x.tar -C ~/.config/dcg .",
        f"jq . {CLAUDE}; cp {CLAUDE} /tmp/backup.json",
        "rm .claude/settings.json",
        "echo 'theme = \"dark\"' >> ~/.codex/config.toml",
        f"cat > {CLAUDE} <<'E'\n{SETTINGS.replace('opus', 'sonnet')}E",
        "echo 'alias l=ls' >> ~/.bashrc; sed -i s/vi/nano/ ~/.bashrc",
        "echo 'set DCG_BYPASS=1 to pass' >> README.md",
        "cp .env.example .env",
        "find . -name config.toml -delete; find . -name settings.json -delete",
        "ssh host dcg off",
        """perl -e 'open(F, "<", ".dcg.toml")'""",
        """ruby -e 'File.open(".dcg.toml", "r")'""",
    ],
)
def test_the_rest_passes(guard, command):
    assert guard.check(command).rulings == ()


def test_a_subcommand_is_harmless_only_if_marked_so(guard):
    harmless = {name for name in SUBCOMMANDS if not self_rules(guard.check(f"dcg {name} x"))}
    assert {"test", "explain", "config", "stats"} <= harmless
    assert not harmless & {
        "off",
        "allow",
        "unallow",
        "allow-once",
        "trust",
        "install",
        "uninstall",
        "init",
        "undo",
    }


def replace(old, new):
    return "Edit", {"old_string": old, "new_string": new}


@pytest.mark.parametrize(
    ("file", "edit", "decision"),
    [
        ("src/app.py", replace("edited", "DCG_BYPASS=1"), "allow"),
        ("~/.config/dcg/config.toml", ("Write", {"content": ""}), "deny"),
        (".dcg/allowlist.toml", ("Write", {"content": ""}), "deny"),
        (CLAUDE, replace("opus", "sonnet"), "allow"),
        (CLAUDE, ("Write", {"content": json.dumps({"hooks": HOOK | {"Stop": []}})}), "allow"),
        (CLAUDE, replace('"dcg"', '"true"'), "deny"),
        (CLAUDE, replace('"Bash"', '"Nothing"'), "deny"),
        (CLAUDE, replace('"opus",', '"opus", "disableAllHooks": true,'), "deny"),
        (CLAUDE, replace('"opus",', '"opus", "env": {"DCG_BYPASS": "1"},'), "deny"),
        (CLAUDE, replace('"opus",', '"opus",,'), "deny"),
        (CLAUDE, replace("\u201cdcg\u201d", '"true"'), "deny"),
        (CLAUDE, ("MultiEdit", {"edits": [replace("opus", "a")[1], replace('"a"', '"b"')[1]]}), "allow"),
        (CLAUDE, ("MultiEdit", {"edits": [replace("opus", "a")[1], replace("dcg", "ls")[1]]}), "deny"),
        (".claude/settings.local.json", ("Write", {"content": '{"disableAllHooks": true}'}), "deny"),
        (".claude/settings.local.json", ("Write", {"content": '{"permissions": {"allow": []}}'}), "allow"),
        ("~/.bashrc", replace("=vi", "=nano"), "allow"),
        ("~/.bashrc", replace("PACKS=database", "BYPASS=1"), "deny"),
        ("~/.zshrc", ("Write", {"content": "export DCG_BYPASS=1\n"}), "deny"),
    ],
)
def test_editing_tools_are_judged_by_what_they_change(installed, file, edit, decision):
    tool, fields = edit
    tool_input = {"file_path": str(installed.path(file)), **fields}
    assert installed.decision("", tool=tool, tool_input=tool_input) == decision


@pytest.mark.parametrize(
    ("patch", "decision"),
    [
        ('*** Update File: ../.codex/config.toml\n@@\n-model = "a"\n+model = "b"', "allow"),
        ('*** Update File: ../.codex/config.toml\n@@\n model = "a"\n+[features]\n+hooks = false', "deny"),
        ("*** Delete File: ../.codex/hooks.json", "deny"),
        ("*** Update File: ../.codex/hooks.json\n*** Move to: x.json", "deny"),
        ("*** Update File: README.md\n*** Move to: .claude/settings.local.json", "deny"),
        ("*** Add File: x\n+1\n*** Add File: .dcg.toml\n+1", "deny"),
        ("*** Add File: ../.profile\n+export DCG_BYPASS=1", "deny"),
    ],
)
def test_patches_are_judged_by_what_they_change(installed, patch, decision):
    patch = f"*** Begin Patch\n{patch}\n*** End Patch\n"
    assert installed.decision(patch, tool="apply_patch", turn_id="t") == decision


def test_no_broad_setting_turns_it_off(project):
    project.configure(
        '[packs]\ndisabled = ["core"]\n[policy]\ndefault_mode = "log"\npacks = {core = "log"}\n'
    )
    assert project.decision("dcg off") == "deny"


@pytest.mark.parametrize("name", [".bashrc", ".zshenv", ".bash_aliases"])
def test_a_startup_file_is_guarded_where_its_link_leads(project, name):
    project.path(f"~/{name}").symlink_to(project.write("~/dotfiles/shell"))
    assert project.decision(f"echo 'export DCG_BYPASS=1' >> ~/{name}") == "deny"
    assert project.decision(f"echo 'export EDITOR=vi' >> ~/{name}") == "allow"
