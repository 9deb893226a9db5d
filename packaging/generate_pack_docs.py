"""Write the pack reference and the pack schema. Run it with the Python that has this checkout's dcg."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from dcg.markdown import code_span
from dcg.model.rule import as_list
from dcg.packs.library import Pack, builtin_packs, category, pack_schema
from dcg.packs.selection import Selection

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "docs/pack-reference"
_NOTICE = "<!-- Generated from packs/. See docs/packs.md. -->"
_DEFAULTS = {"all": "Every rule is on by default.", "critical": "Only critical rules are on by default."}


def generated() -> dict[Path, str]:
    pages = {REFERENCE / name: text for name, text in _pages(builtin_packs()).items()}
    return pages | {ROOT / "schemas/pack.schema.json": pack_schema() + "\n"}


def _pages(packs: Iterable[Pack]) -> dict[str, str]:
    """Each page's text by its file name: an index, and a page for each category."""
    categories: dict[str, list[Pack]] = defaultdict(list)
    for pack in packs:
        categories[category(pack["id"])].append(pack)
    by_name = {f"{name}.md": _category_page(name, members) for name, members in categories.items()}
    return {"README.md": _index(categories), **by_name}


def _index(categories: dict[str, list[Pack]]) -> str:
    rows, totals = [], []
    for name, packs in categories.items():
        for pack in packs:
            rules = pack.get("rules", [])
            on = sum(Selection().level(pack) in ("all", rule["severity"]) for rule in rules)
            link = f"[`{pack['id']}`]({name}.md#{pack['id'].replace('.', '')})"
            rows.append(_row(link, str(len(rules)), str(on), _prose(pack["description"])))
            totals.append((len(rules), on))
    rules_in_all, on_in_all = map(sum, zip(*totals, strict=True))
    return _page(
        "# Pack reference",
        f"{len(rows)} packs hold {rules_in_all} rules, of which {on_in_all} are on by default. "
        "A pack with no rules only describes programs. [Packs](../packs.md) says how to turn the rest on.",
        _table(["Pack", "Rules", "On by default", "Covers"], rows),
    )


def _category_page(name: str, packs: list[Pack]) -> str:
    blocks = [f"# Packs: {name}"]
    for pack in packs:
        blocks += [f"## {pack['id']}", _prose(pack["description"])]
        if rules := pack.get("rules"):
            rows = [
                _row(
                    f"`{rule['name']}`",
                    rule["severity"],
                    "".join(map(_code, as_list(rule.get("blocks"))[:1])),
                    _prose(rule["reason"]),
                )
                for rule in rules
            ]
            blocks += [
                _DEFAULTS[Selection().level(pack)],
                _table(["Rule", "Severity", "Example", "Why"], rows),
            ]
    return _page(*blocks)


def _page(*blocks: str) -> str:
    return "\n\n".join([_NOTICE, *blocks]) + "\n"


def _table(headings: list[str], rows: list[str]) -> str:
    return "\n".join([_row(*headings), "|---" * len(headings) + "|", *rows])


def _row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.replace("|", "\\|").split()) for cell in cells) + " |"


def _prose(text: str) -> str:
    """Escapes what Markdown would take for markup, outside the code spans that the text has."""
    return re.sub(r"(`[^`]*`)|[<*\\$]", lambda found: found[1] or f"\\{found[0]}", text)


def _code(command: str) -> str:
    return code_span(command.strip().replace("\n", " ⏎ "))


if __name__ == "__main__":
    files = generated()
    for page in set(REFERENCE.glob("*.md")) - set(files):
        page.unlink()
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
