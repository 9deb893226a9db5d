"""The built-in packs as files: how they are staged, their schema and their reference."""

import json
import runpy
from pathlib import Path

import jsonschema

from dcg.packs import dialect, library

ROOT = Path(__file__).parents[2]


def test_the_reference_and_the_schema_are_current():
    script = runpy.run_path(str(ROOT / "packaging/generate_pack_docs.py"))
    wanted = script["generated"]()
    present = [*script["REFERENCE"].glob("*.md"), ROOT / "schemas/pack.schema.json"]
    found = {path: path.read_text(encoding="utf-8") for path in present}
    stale = sorted(path.name for path in wanted | found if wanted.get(path) != found.get(path))
    assert not stale, "run python packaging/generate_pack_docs.py"


def test_each_pack_fits_the_schema_and_is_named_for_its_file(shared_project):
    validator = jsonschema.Draft202012Validator(json.loads(shared_project.dcg("pack", "schema").stdout))
    for path in (ROOT / "packs").rglob("*.yaml"):
        pack = dialect.parse(path.read_bytes())
        validator.validate(pack)
        assert pack["id"] == ".".join(path.relative_to(ROOT / "packs").with_suffix("").parts)
    assert not validator.is_valid(pack | {"rules": [{"name": "x"}]})


def test_staged_packs_load_in_order_and_an_edited_one_is_parsed_again(tmp_path, monkeypatch):
    source, staged = tmp_path / "packs", tmp_path / "builtin"
    source.mkdir()
    for name, order in {"a.sql": "last", "b.x": "", "core.z": "first", "a.y": "", "gone.x": ""}.items():
        (source / f"{name}.yaml").write_text(f"id: {name}\nname: off\norder: {order}\n")
    stage = runpy.run_path(str(ROOT / "packaging/stage_packs.py"))["stage"]
    stage(source, staged)
    (source / "gone.x.yaml").unlink()
    stage(source, staged)
    (staged / "b.x.yaml").write_text("id: b.x\nname: edited\n")

    monkeypatch.setattr(library, "BUILTIN_DIR", staged)
    assert [(pack["id"], pack["name"]) for pack in library.builtin_packs.__wrapped__()] == [
        ("core.z", "off"),
        ("a.y", "off"),
        ("b.x", "edited"),
        ("a.sql", "off"),
    ]
