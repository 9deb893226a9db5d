"""The page, in Chromium."""

import re
import shlex
import stat

import pytest
from playwright.sync_api import sync_playwright
from support.programs import OFFLINE_CHROMIUM, require
from support.transcripts import claude, lines, write_session

RESET = "git reset --hard"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"), args=OFFLINE_CHROMIUM)


@pytest.fixture
def report(browser, project):
    """Writes a report and opens it. It must ask for nothing else and raise no error."""
    page, path, events = browser.new_page(offline=True), project.path("dcg-report.html"), []
    page.on("request", lambda request: request.url == path.as_uri() or events.append(request))
    for kind in ("pageerror", "console", "dialog"):
        page.on(kind, lambda event: events.append(event))

    def write_and_open(*args):
        done = project.dcg("report", *args)
        assert done.returncode == 0, done.stderr
        page.goto(path.as_uri())
        return page

    yield write_and_open
    page.close()
    assert events == []


def shown(page, selector):
    return page.locator(f"#findings li:not([hidden]) {selector}").all_text_contents()


def test_history_with_its_spans_and_allow_lines(project, report):
    project.configure('[overrides]\nblock = [{pattern = "deploy"}]\n')
    project.write("wipe.sh", "rm -rf src\n")
    commands = [f"echo 😀 && PGPASSWORD=hunter2 psql && {RESET} && ls", "sh wipe.sh", "./deploy now"]
    assert {project.decision(command) for command in commands} == {"deny"}
    page = report()
    assert sorted(shown(page, "mark")) == ["./deploy now", RESET, "sh wipe.sh"]
    assert "hunter2" not in page.content()
    assert stat.S_IMODE(project.path("dcg-report.html").stat().st_mode) == 0o600

    for line in shown(page, ".line code"):
        assert project.run(shlex.split(line)).returncode == 0
    assert {project.decision(command) for command in commands} == {"allow"}
    assert "No findings." in report("--until", "2001-01-01").inner_text("#findings")


def test_a_replay_is_charted_and_searchable(project, report):
    project.configure('[policy.rules]\n"core.git:stash-clear" = "warn"\n')
    days = {"01": [RESET, f"{RESET} HEAD~1", "ls"], "03": ["git stash clear"]}
    rows = [
        claude(it, project.root, timestamp=f"2030-01-{day}T12:00:00Z") for day in days for it in days[day]
    ]
    project.write("~/.claude/projects/p/s.jsonl", lines(*rows))
    page = report("--replay")
    columns = page.locator(".columns div").all()
    assert [it.get_attribute("title") for it in columns] == [
        "2030-01-01: deny 2",
        "2030-01-02: none",
        "2030-01-03: warn 1",
    ]
    tall, short = (bar.bounding_box()["height"] for bar in page.locator(".columns i").all())
    assert tall == pytest.approx(2 * short, abs=1)
    assert short > 50

    page.fill("#search", "head~ RESET")
    assert (shown(page, "pre"), page.inner_text("#count")) == ([f"{RESET} HEAD~1"], "1 of 3 findings")
    page.click("#rules button >> text=core.git:reset-hard")
    assert len(shown(page, "pre")) == 2
    page.fill("#search", "")
    page.select_option("#outcome", "warn")
    assert shown(page, "pre") == ["git stash clear"]

    project.write("saved.json", project.dcg("replay", "--format", "json").stdout)
    assert (
        project.dcg("report", "saved.json", "-o", "-").stdout == project.path("dcg-report.html").read_text()
    )


def test_the_line_for_a_command_with_two_faults_allows_both(project, report):
    command = f"{RESET} && git clean -fd"
    write_session(project, command)
    (line,) = shown(report("--replay"), ".line code")
    assert project.run_sandboxed(["sh", "-c", line]).returncode == 0
    assert (project.decision(command), project.decision("git clean -fdx")) == ("allow", "deny")


def test_commands_stay_text(project, report):
    markup = '</code></pre></script><script>alert(1)</script><img src=x onerror=alert(1)>"&amp;<!--'
    command = f"\ngit push --force '{markup}' # \u202e\x1b"
    write_session(project, *[command] * 3, cwd=project.home / markup)
    page = report("--replay")
    assert shown(page, "pre")[0] == f"\ngit push --force '{markup}' # \\u202e\\x1b"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_light_and_dark(project, report):
    write_session(project, RESET)
    page = report("--replay")

    def brightness(scheme, part):
        page.emulate_media(color_scheme=scheme)
        return sum(map(int, re.findall(r"\d+", page.evaluate(f"getComputedStyle(document.body).{part}")))) / 3

    assert brightness("light", "backgroundColor") > 200 > 60 > brightness("light", "color")
    assert brightness("dark", "color") > 200 > 60 > brightness("dark", "backgroundColor")


def test_it_replaces_only_its_own_page(project):
    assert [project.dcg("report").returncode for _ in range(2)] == [0, 0]
    done = project.dcg("report", "--output", "README.md")
    assert (done.returncode, project.path("README.md").read_text()) == (2, "edited\n")
