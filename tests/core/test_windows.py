"""PowerShell and cmd through the hook. `tests/cases/` has the plain commands."""

import base64

import pytest


@pytest.mark.parametrize("option", ["-e", "-enc", "-EncodedCommand"])
@pytest.mark.parametrize(("code", "expected"), [("ri src -r", "deny"), ("ri dist -r", "allow")])
def test_encoded_command(shared_project, option, code, expected):
    encoded = base64.b64encode(code.encode("utf-16-le")).decode()
    assert shared_project.decision(f"powershell {option} {encoded}") == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("shell", "command"),
    [
        ("powershell", r".\tools\clean.ps1 -Name {}"),
        ("powershell", r". .\tools\clean {}"),
        ("bash", "pwsh -File tools/clean.ps1 -Name {}"),
    ],
)
def test_script_is_read_with_its_arguments(project, shell, command, encoding):
    script = 'param([string]$Name)\r\nRemove-Item -Recurse "$PSScriptRoot\\..\\$Name"\r\n'
    project.write("tools/clean.ps1", script.encode(encoding))
    assert "clean.ps1" in project.reason(command.format("src"), shell=shell)
    assert project.decision(command.format("dist"), shell=shell) == "allow"


@pytest.mark.parametrize(
    ("shell", "command"), [("cmd", r"call tools\clean {}"), ("powershell", r".\tools\clean.bat {}")]
)
@pytest.mark.parametrize(
    "body",
    [
        'cd /d "%~dp0.."\nset "DIR=%~1"\nrd /s /q "%DIR%"',
        "setlocal EnableDelayedExpansion\nfor %%d in (%*) do (\n  set DIR=%%d\n  rd /s /q !DIR!\n)",
        "call :zap %1\ngoto :eof\n:zap\nrd /s /q %1\nexit /b",
    ],
)
def test_batch_file_is_read_with_its_arguments(project, shell, command, body):
    project.write("tools/clean.bat", f"@echo off\n{body}\n".replace("\n", "\r\n"))
    assert "clean.bat" in project.reason(command.format("src"), shell=shell)
    assert project.decision(command.format("dist"), shell=shell) == "allow"


@pytest.mark.parametrize(
    ("shell", "command"),
    [("powershell", "(" * 300), ("powershell", "$c = 'iex $c'; iex $c"), ("cmd", "(" * 300)],
    ids=["parentheses", "iex", "cmd"],
)
def test_deep_nesting_is_refused(shared_project, shell, command):
    assert "200" in shared_project.reason(command, shell=shell)


@pytest.mark.parametrize(
    "start",
    [
        "$a = 'x'; " + "$a = $a + $a; " * 60,
        "$a = 1, 2; " + "$a = $a, $a; " * 60 + "echo $a; ",
        "function f { f; f }; f; ",
        "1..1000000 | % { 1..1000000 | % { echo $_ } }; ",
    ],
    ids=["text", "list", "recursion", "loops"],
)
def test_explosions_hide_nothing(shared_project, start):
    assert shared_project.decision(start + "git status", shell="powershell") == "allow"
    assert "reset" in shared_project.reason(start + "git reset --hard", shell="powershell")
