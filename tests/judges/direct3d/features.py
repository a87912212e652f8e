"""What a text uses that shader model 5.0 lacks."""

import re


def _has(pattern, source):
    return re.search(pattern, re.sub(r"//.*", "", source)) is not None


def has_subgroups(source):
    return _has(r"\b(Wave(Active|Prefix|Read|Get|Is)|QuadRead)[A-Za-z]*\(", source)


def has_view_index(source):
    return _has(r"(?i):\s*SV_ViewID\b", source)


def has_16_bit_types(source):
    return _has(r"\b(float|u?int)16_t([1-4](x[1-4])?)?\b|\b\d+\.\d*(e[+-]?\d+)?h\b", source)


def has_register_spaces(source):
    return _has(r"\bregister\(\w+,\s*space\d+\)", source)


def has_uav_among_targets(source):
    """At 5.0 a pixel shader's `u` registers and its targets share their numbers."""
    targets = [int(number or 0) for number in re.findall(r"SV_Target(\d*)", source)]
    return any(int(number) <= max(targets, default=-1) for number in re.findall(r"register\(u(\d+)", source))


def has_unbounded_table(source):
    return _has(r"\[\s*\]\s*:\s*register\(", source)


def indexes_resources_at_run_time(source):
    arrays = re.findall(r"(\w+)\s*\[\w*\]\s*:\s*register\(", source)
    return any(_has(rf"(?<![\w.]){name}\[(?!\d+u?\]|\w*\]\s*:\s*register\()", source) for name in arrays)
