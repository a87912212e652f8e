"""What Apple's compiler refuses or gets wrong, by the word of SPIRV-Cross and naga, and clang cannot see."""

import re

SLOTS = {"buffer": 31, "texture": 128, "sampler": 16}


def check_hazards(text):
    """Fail on the first hazard in a source without comments."""
    structs = dict(re.findall(r"\bstruct\s+(\w+)\s*\{(.*?)\}", text, re.DOTALL))
    _check_threadgroup_memory(text, structs)
    for function in re.findall(r"^(?!struct\b)\S[^;{}]*\)\s*\{.*?^\}", text, re.DOTALL | re.MULTILINE):
        head = function.partition("{")[0]
        _check_fences(head, function)
        _check_slots(head)
        result = re.search(r"early_fragment_tests.*?\bfragment\s+(\w+)", head, re.DOTALL)
        assert not (result and "[[depth(" in structs.get(result[1], "")), "early tests allow no depth output"
    for number in re.findall(r"\[\[function_constant\((\d+)\)", text):
        assert int(number) <= 0xFFFF, f"Metal has no function constant {number}"


def _check_threadgroup_memory(text, structs):
    waiting, seen = re.findall(r"\bthreadgroup\s+([^;(){}&*]+);", text), set()
    while waiting:
        words = set(re.findall(r"\w+", waiting.pop())) - seen
        seen |= words
        waiting += [structs[word] for word in words if word in structs]
    wrong = sorted(word for word in seen if re.fullmatch(r"atomic_float|bool[234]?|(float|half)[234]x[234]", word))
    assert not wrong, f"threadgroup memory cannot hold {', '.join(wrong)}"


def _check_fences(head, function):
    """Only a read that stands below a write in the same function is seen."""
    for name in re.findall(r"access::read_write>(?:,\s*\d+>)*\s+(\w+)", head):
        is_written = False
        for statement in function.split(";"):
            methods = re.findall(rf"\b{name}(?:\[.*?\])*\)?\.(read|write|fence)\(", statement, re.DOTALL)
            assert not (is_written and "read" in methods), f"`{name}` is read after a write, without a fence"
            is_written = "write" in methods or (is_written and "fence" not in methods)


def _check_slots(head):
    taken = set()
    for lengths, table, first in re.findall(r"((?:,\s*\d+>)*)\s+\w+\s*\[\[(buffer|texture|sampler)\((\d+)\)", head):
        count = 1
        for length in re.findall(r"\d+", lengths):
            count *= int(length)
        slots = {(table, int(first) + index) for index in range(count)}
        assert int(first) + count <= SLOTS[table], f"Metal has no {table} slot {int(first) + count - 1}"
        assert taken.isdisjoint(slots), f"two arguments share a {table} slot"
        taken |= slots
