"""Every kind of file, with the exact place of each finding."""

import codecs
import json
import random
import re

import pytest
from support.cases import FOLDER, read_table
from support.project import Project

CASES = read_table(FOLDER / "scan.txt").files
SAVED_AS = {
    "plain": str.encode,
    "bom-crlf": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
}


def unmarked(text):
    return re.sub("[⟦⟧⟪⟫]", "", text)


def position(text, offset):
    lines = unmarked(text[:offset]).split("\n")
    return len(lines), len(lines[-1]) + 1


@pytest.fixture(scope="module", params=SAVED_AS)
def report(request, scratch_root):
    project = Project.create(scratch_root)
    for name, text in CASES.items():
        project.write(name, SAVED_AS[request.param](unmarked(text)))
    return json.loads(project.dcg("scan", "-f", "json", "--max-findings", "0").stdout)


@pytest.mark.parametrize("name", CASES)
def test_findings_are_where_the_marks_are(report, name):
    text = CASES[name]
    expected = [
        (*position(text, mark.start()), *position(text, mark.end()), "error" if "⟦" in mark[0] else "warning")
        for mark in re.finditer("[⟦⟪].*?[⟧⟫]", text, re.S)
    ]
    keys = ("line", "column", "end_line", "end_column", "level")
    found = [finding for finding in report["findings"] if finding["file"] == name]
    assert [tuple(map(finding.get, keys)) for finding in found] == expected, [f["command"] for f in found]


def test_every_file_is_read_and_suppressions_are_counted(report):
    assert report["skipped"] == []
    assert report["summary"]["suppressed"] == 8


def test_powershell_saved_as_utf16_and_a_script_in_latin1(scan):
    found = scan({"a.ps1": "# é\ngit reset --hard".encode("utf-16"), "b.sh": b"# \xe9\n\ngit reset --hard"})
    assert [(finding["file"], finding["line"]) for finding in found["findings"]] == [
        ("a.ps1", 2),
        ("b.sh", 3),
    ]


def test_files_that_cannot_be_scanned_are_named(project, scan):
    files = {
        "package.json": "{",
        "compose.yml": "services: [\n",
        "deep/compose.yml": "[" * 100_000,
        "main.tf": 'resource "a" "b" { provisioner "local-exec" {',
        "big.sh": "true\n" * 300_000,
        "nested.sh": "$(" * 1000,
    }
    reasons = {skipped["file"]: skipped["reason"] for skipped in scan(files)["skipped"]}
    assert reasons.keys() == files.keys()
    assert "line 2" in reasons["compose.yml"]
    assert "--max-file-size" in reasons["big.sh"]
    assert project.dcg("scan", "--fail-on", "warning", "package.json").returncode == 1


def test_yaml_aliases_do_not_multiply(scan):
    levels = "".join(f".a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
    found = scan({".gitlab-ci.yml": f".a0: &a0 [git reset --hard]\n{levels}job:\n  script: *a40\n"})
    assert [finding["line"] for finding in found["findings"]] == [1]


def test_damaged_files_end_in_a_report_whose_places_exist(scan):
    rng, files = random.Random(1), {}
    for copy in range(15):
        for name, marked in CASES.items():
            text = unmarked(marked)
            for _ in range(3):
                at = rng.randrange(len(text))
                text = (
                    text[:at]
                    + rng.choice(["", *"\"'[]{}\\\n$é\0", "<<", "${"])
                    + text[at + rng.randrange(9) :]
                )
            files[f"{copy}/{name}"] = text
    findings = scan(files)["findings"]
    assert len(findings) > 100
    for finding in findings:
        assert finding["column"] <= len(files[finding["file"]].split("\n")[finding["line"] - 1]) + 1, finding
