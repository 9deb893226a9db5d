"""Write the pack reference and the pack schema. Run it with the Python that has this checkout's dcg."""

from pathlib import Path

from dcg.packs import library, reference

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "docs/pack-reference"


def generated() -> dict[Path, str]:
    pages = {REFERENCE / name: text for name, text in reference.pages(library.builtin_packs()).items()}
    return pages | {ROOT / "schemas/pack.schema.json": library.pack_schema() + "\n"}


if __name__ == "__main__":
    files = generated()
    for page in set(REFERENCE.glob("*.md")) - set(files):
        page.unlink()
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
