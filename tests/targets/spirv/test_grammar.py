"""The files that are generated from Khronos' machine-readable grammar, and the script that writes them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import spirv_grammar, spirv_spec
from shaderlang.bundled import SPIRV_GRAMMAR
from shaderlang.ir.operations import FUNCTIONS
from tests.support.operations import operation_case
from tests.targets.spirv.running import listing

#: The instructions that are not used, and what gives their result instead.
EQUIVALENTS = {
    # `Round` may take a tie either way, and so may be `RoundEven`.
    "Round": "RoundEven",
    # These write through a pointer, and are deprecated.
    "Modf": "ModfStruct",
    "Frexp": "FrexpStruct",
    # The specification reserves `IMix` and gives it no meaning. GLSL's `mix` of integers is `select`.
    "IMix": "OpSelect",
}


def assert_current(headers):
    written = (spirv_spec.BACK_END / "spec.py").read_text(encoding="utf-8")
    assert written == spirv_spec.generate(headers), "run `python scripts/spirv_spec.py`"


def test_the_generated_files_are_current():
    assert_current(spirv_spec.HEADERS)


@pytest.mark.parametrize(("target", "is_imported"), [("spv", False), ("spv-asm", True)])
def test_only_the_disassembler_imports_the_spellings(target, is_imported):
    program = f"""import sys, shaderlang
shaderlang.compile_source("[entry(frag)] fn main() {{}}", target="{target}")
print("shaderlang.ir.spirv_grammar" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == str(is_imported)


def with_entries_for_aliases(core):
    """As grammars were until 2024: an alias is an entry, which may alone name the extension, and 1.0 is implied."""
    for kind in core["operand_kinds"]:
        for entry in list(kind.get("enumerants", [])):
            if entry.get("version") == "1.0":
                del entry["version"]
            kind["enumerants"] += [entry | {"enumerant": alias} for alias in entry.pop("aliases", [])]
            if "extensions" in entry:
                extensions = entry.pop("extensions")
                kind["enumerants"].append(entry | {"enumerant": f"{entry['enumerant']}Old", "extensions": extensions})


def with_lists_of_aliases(core):
    """As grammars are since. Here every name has also become an alias, and there are new fields and operands."""
    for kind in core["operand_kinds"]:
        merged = {}
        for entry in kind.get("enumerants", []):
            new = {"enumerant": f"{entry['enumerant']}New", "aliases": [], "extensions": [], "provisional": False}
            first = merged.setdefault(entry["value"], {"version": "1.0"} | entry | new)
            first["aliases"] += [entry["enumerant"], *entry.get("aliases", [])]
            first["extensions"] += entry.get("extensions", [])
        if merged:
            kind["enumerants"] = list(merged.values())
    (type_float,) = [each for each in core["instructions"] if each["opname"] == "OpTypeFloat"]
    type_float["operands"].append({"kind": "FPEncoding", "quantifier": "?"})


@pytest.mark.parametrize("rewrite", [with_entries_for_aliases, with_lists_of_aliases])
def test_another_version_of_the_grammar_gives_the_same_files(rewrite, tmp_path):
    for name in spirv_spec.EXTENDED_SETS.values():
        shutil.copy(spirv_spec.HEADERS / name, tmp_path)
    core = json.loads((spirv_spec.HEADERS / spirv_spec.CORE).read_text(encoding="utf-8"))
    rewrite(core)
    (tmp_path / spirv_spec.CORE).write_text(json.dumps(core))
    assert_current(tmp_path)


def generated_for(source, folder):
    """The names in `spec.py`, for a back end that has only this source."""
    (folder / "user.py").write_text(f"from shaderlang.targets.spirv.spec import Capability, Op, OpSince\n{source}")
    names = {}
    exec(spirv_spec.generate(back_end=folder), names)
    return names


def test_using_a_name_brings_it_with_its_facts(tmp_path):
    names = generated_for("Op.SizeOf, OpSince.SizeOf, Capability.StorageBuffer8BitAccess", tmp_path)
    assert (names["Op"].SizeOf, names["OpSince"].SizeOf) == (321, 0x10100)
    assert names["LATER_CAPABILITIES"] == {4448: (0x10500, "SPV_KHR_8bit_storage")}


def test_a_name_that_the_grammar_lacks_is_an_error(tmp_path):
    with pytest.raises(spirv_spec.GrammarError, match=r"has no `Op\.Sizeof`"):
        generated_for("Op.Sizeof", tmp_path)


def test_the_digest_agrees_with_the_installed_grammar():
    """Which may be of another version, with other names and more optional operands."""
    ours, theirs = (json.loads(text) for text in (Path(SPIRV_GRAMMAR).read_text(), spirv_grammar.digest()))
    assert ours["builtins"] == theirs["builtins"], "run `python -m scripts.spirv_grammar`"
    shared = [
        (kind, name) for kind, rows in ours["kinds"].items() for name in rows if name in theirs["kinds"].get(kind, ())
    ]
    assert len(shared) > 1500
    assert [ours["kinds"][kind][name][0] for kind, name in shared] == [
        theirs["kinds"][kind][name][0] for kind, name in shared
    ]


def test_no_instruction_of_glsl_std_450_is_missed():
    sources = [operation_case(name).source for name in ("intrinsics", "intrinsics-f64", "splitting")]
    arguments = {"centroid": "", "sample": ", 1", "offset": ", vec2(0)"}
    calls = [f"{name}(x{arguments[name.split('_')[-1]]})" for name in FUNCTIONS if name.startswith("interpolate_at")]
    sources.append(f"[entry(frag)] fn F(x: vec4) -> vec4 {{ return {' + '.join(calls)}; }}")
    text = "".join(map(listing, sources))
    used = set(re.findall(r"OpExtInst %\w+ %\w+ (\w+)", text))
    assert spirv_spec.Grammar(spirv_spec.HEADERS).members["Glsl"].keys() - used == EQUIVALENTS.keys()
    assert all(f" {equivalent} " in text for equivalent in EQUIVALENTS.values())
