"""Writes `grammar/spirv.json`, the digest of Khronos' grammar that `shc` ships: `python -m scripts.spirv_grammar`.

`shaderlang.ir.spirv_grammar` reads it, and says what its rows hold. Run this to let shaders name newer instructions.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from scripts.spirv_spec import HEADERS, Grammar, Member
from shaderlang.bundled import SPIRV_GRAMMAR
from shaderlang.ir.builtins import BUILTINS
from shaderlang.targets.spirv.stages import BUILTIN_VARIABLES

NOTICE = "From the SPIR-V grammar, copyright The Khronos Group Inc. (github.com/KhronosGroup/SPIRV-Headers)."
#: The digest's word for each operand kind that it tells apart and that is no enumeration.
PLAIN_KINDS = {
    "IdResultType": "type",
    "IdResult": "result",
    **dict.fromkeys(["IdRef", "PairIdRefIdRef"], "id"),
    **dict.fromkeys(["IdScope", "IdMemorySemantics"], "constant"),
    "LiteralInteger": "number",
    "LiteralString": "text",
    "LiteralContextDependentNumber": "value",
    "LiteralExtInstInteger": "instruction",
    "PairLiteralIntegerIdRef": "case",
    "LiteralSpecConstantOpInteger": "opcode",
}


def row(member: Member) -> list[object]:
    kinds = [PLAIN_KINDS.get(each["kind"], each["kind"]) + each.get("quantifier", "") for each in member.operands]
    extensions = list(dict.fromkeys(member.extensions))
    return [member.number, " ".join(kinds), member.version, member.capabilities, extensions, member.group]


def _lines(grammar: Grammar) -> Iterator[str]:
    spirv_names = {member.number: member.spelling for member in reversed(grammar.members["BuiltIn"].values())}
    # `hit_distance` is the `ray_tmax` of a hit, which has the later row.
    named = [(each, number) for each, (number, _) in BUILTIN_VARIABLES.items() if each.name in BUILTINS]
    builtins = {spirv_names[number]: builtin.name for builtin, number in reversed(named)}
    builtins |= {"InstanceId": "instance_index", "WorkgroupSize": "workgroup_size"}
    yield f'"notice": {json.dumps(NOTICE)}'
    yield f'"masks": {json.dumps(sorted(grammar.masks))}'
    yield f'"builtins": {json.dumps(builtins, sort_keys=True)}'
    kinds = []
    for kind, members in grammar.members.items():
        rows = [
            f"{json.dumps(each.spelling)}:{json.dumps(row(each), separators=(',', ':'))}" for each in members.values()
        ]
        kinds.append(f'"{kind}": {{\n' + ",\n".join(rows) + "}")
    yield '"kinds": {\n' + ",\n".join(kinds) + "}"


def digest(headers: Path = HEADERS) -> str:
    """JSON with a line for each row, so that a newer grammar makes a readable change."""
    return "{" + ",\n".join(_lines(Grammar(headers))) + "}\n"


if __name__ == "__main__":
    Path(SPIRV_GRAMMAR).write_text(digest(), encoding="utf-8", newline="\n")
