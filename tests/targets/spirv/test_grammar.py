"""What the back end believes about SPIR-V, against Khronos' machine-readable grammar."""

import json
import re
from pathlib import Path

import pytest

from shaderlang.ir.operations import FUNCTIONS
from shaderlang.targets.spirv import environments, spec
from tests.support.operations import operation_case
from tests.targets.spirv.running import listing

HEADERS = Path("/usr/include/spirv/unified1")
CORE = json.loads((HEADERS / "spirv.core.grammar.json").read_text())
GLSL = json.loads((HEADERS / "extinst.glsl.std.450.grammar.json").read_text())
ENUMERANTS = {
    kind["kind"]: {each["enumerant"]: each for each in kind.get("enumerants", [])} for kind in CORE["operand_kinds"]
}
NUMBERS = {
    **{kind: {name: int(str(each["value"]), 0) for name, each in names.items()} for kind, names in ENUMERANTS.items()},
    "Op": {each["opname"].removeprefix("Op"): each["opcode"] for each in CORE["instructions"]},
    "Glsl": {each["opname"]: each["opcode"] for each in GLSL["instructions"]},
}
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


def members(enumeration):
    return {name: number for name, number in vars(enumeration).items() if not name.startswith("_")}


@pytest.mark.parametrize("kind", [name for name, each in vars(spec).items() if isinstance(each, type)])
def test_the_numbers_are_those_of_the_grammar(kind):
    ours = members(getattr(spec, kind))
    assert ours == {name: NUMBERS[kind][name.removeprefix("Dim")] for name in ours}


def test_the_formats_and_the_magic_number():
    theirs = {name.lower(): number for name, number in NUMBERS["ImageFormat"].items()}
    assert {name: theirs[name.replace("_", "")] for name in spec.IMAGE_FORMATS} == spec.IMAGE_FORMATS
    assert int(CORE["magic_number"], 0) == spec.MAGIC


@pytest.mark.parametrize("environment", environments.VERSIONS)
def test_a_capability_comes_with_an_extension_just_where_the_version_lacks_it(environment):
    version = environments.VERSIONS[environment]
    for name, number in members(spec.Capability).items():
        facts = ENUMERANTS["Capability"][name]
        since = facts.get("version", "1.0")
        if since == "None" or (name.startswith("GroupNonUniform") and environment == "vulkan1.0"):
            continue
        (capability,), extensions = environments.declare(environment, {number: None}, None)
        if int(since[0]) << 16 | int(since[2]) << 8 <= version:
            assert (capability, extensions) == (number, set()), name
        else:
            enabling = [each for each in ENUMERANTS["Capability"].values() if each["value"] == capability]
            assert len(extensions) == 1, name
            assert any(extensions <= set(each.get("extensions", ())) for each in enabling), name


def test_no_instruction_of_glsl_std_450_is_missed():
    sources = [operation_case(name).source for name in ("intrinsics", "intrinsics-f64", "splitting")]
    arguments = {"centroid": "", "sample": ", 1", "offset": ", vec2(0)"}
    calls = [f"{name}(x{arguments[name.split('_')[-1]]})" for name in FUNCTIONS if name.startswith("interpolate_at")]
    sources.append(f"[entry(frag)] fn F(x: vec4) -> vec4 {{ return {' + '.join(calls)}; }}")
    text = "".join(map(listing, sources))
    used = set(re.findall(r"OpExtInst %\w+ %\w+ (\w+)", text))
    assert NUMBERS["Glsl"].keys() - used == EQUIVALENTS.keys()
    assert all(f" {equivalent} " in text for equivalent in EQUIVALENTS.values())
