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


def has_wide_integers(source):
    return _has(r"\bu?int64_t[1-4]?\b|\du?ll\b", source)


def _has_wide_atomics(source):
    in_shared = has_wide_integers(source) and _has(r"\bgroupshared\b", source) and _has(r"(?<!\.)\bInterlocked", source)
    return in_shared or _has(r"\.Interlocked\w+64\(", source)


def _has_quads(source):
    calls = r"\b(dd[xy](_coarse|_fine)?|fwidth|QuadRead\w+)\(|\.(Sample|SampleBias|SampleCmp|CalculateLevelOfDetail)\("
    return _has(calls, source)


def model_past_5(source, stage=None):
    """The least model, if that is one which only DXC has. Some of what a text uses counts only in a given stage."""
    is_in_workgroup = stage in ("comp", "task", "mesh") or (stage is None and not _has(r"SV_(Target|Position)", source))
    needs = {
        "6.6": _has(r"\bIsHelperLane\(", source)
        or _has_wide_atomics(source)
        or (is_in_workgroup and _has(r"\[numthreads\(", source) and _has_quads(source)),
        "6.5": _has(r"\bRayQuery<|\b(GeometryIndex|DispatchMesh|SetMeshOutputCounts)\(\S", source)
        or stage in ("task", "mesh"),
        "6.4": _has(r":\s*SV_ShadingRate\b", source),
        "6.3": _has(r'\[shader\("', source),
        "6.2": has_16_bit_types(source),
        "6.1": has_view_index(source) or _has(r":\s*SV_Barycentrics\b|\bGetAttributeAtVertex\(", source),
        "6.0": has_subgroups(source) or has_wide_integers(source),
    }
    return next((model for model, is_needed in needs.items() if is_needed), None)


def has_constant_buffer_arrays(source):
    return _has(r"\bConstantBuffer<", source)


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
