"""Runs two modules on lavapipe with the same seeded inputs, and compares all that they write.

Inputs are made from the reference's interface. Two kinds of value are left out: those that the reference makes NaN or
infinite, where GLSL mostly defines nothing, and those that move when its inputs are nudged by a few roundings.
"""

from typing import NamedTuple

import numpy as np
from vulkan import VkError

from .. import vulkan
from ..vulkan.worker import DriverHang, time_limit
from . import cache, partners
from .inputs import RANGES, SIZE, Inputs, Unsupported
from .interface import DISTANCES, Difference, builtins, slots

#: Relative, with an absolute part for results near 0.
TOLERANCE = 1e-3
ABSOLUTE_TOLERANCE = 1e-5
#: A half has 11 bits, and arithmetic in halves loses some.
HALF_TOLERANCE = 1e-2
#: In seconds, for one run.
TIME_LIMIT = 10
VERTICES = 12
GROUPS = (2, 2, 1)
#: What a target holds where nothing is drawn.
CLEAR = 77
CLEAR_DEPTH = 0.77
#: Lavapipe or the judge's host lacks these, or their results are not the same twice.
UNSUPPORTED_CAPABILITIES = {
    "DescriptorHeapEXT",
    "FragmentBarycentricKHR",
    "FragmentDensityEXT",
    "FragmentShadingRateKHR",
    "ShaderClockKHR",
    "SparseResidency",
    "StorageInputOutput16",
}
VECTOR_FORMATS = {"f": "sfloat", "i": "sint", "u": "uint"}
TARGET_FORMATS = {"f": "rgba32f", "i": "rgba32i", "u": "rgba32ui"}
DTYPES = {"f": np.dtype(np.float32), "i": np.dtype(np.int32), "u": np.dtype(np.uint32)}


class Values(NamedTuple):
    """`differences` is empty if the modules agree. That counts only if `untold`, the reason why it does not, is too."""

    differences: list[Difference]
    untold: str = ""


class NoOutput(NamedTuple):
    """Why the reference gave no outputs, and whether another seed is worth trying."""

    reason: str
    may_retry: bool = False


class Output(NamedTuple):
    before: np.ndarray
    after: np.ndarray
    step: int = 0  # by which integers may differ


def value_differences(reference, candidate, rounds=1, cached=False):
    """Try seeds until `rounds` of them are telling, or as many more as there are ranges of inputs."""

    def run_reference(seed, nudged=False):
        arguments = reference, seed, nudged
        return cache.remembered(_run_reference, *arguments) if cached else _run_reference(*arguments)

    told, untold = 0, "the outputs are all 0, 1, NaN or unstable"
    for seed in range(rounds + len(RANGES) - 1):
        expected = run_reference(seed)
        if isinstance(expected, NoOutput):
            untold = expected.reason
            if expected.may_retry:
                continue
            break
        trusted = {label: np.isfinite(output.after) for label, output in expected.items()}
        if not _is_telling(expected, trusted):
            continue
        try:
            found = _run(reference, candidate, seed)
        except (vulkan.DriverCrash, VkError) as error:
            return Values([Difference("crash", f"seed {seed}: {_summary(error)}")])
        if _differences(expected, found, trusted, seed):
            nudged = run_reference(seed, nudged=True)
            if isinstance(nudged, NoOutput):
                continue
            for label, output in expected.items():
                trusted[label] &= _close(output, nudged[label].after, strictness=4)
            if differences := _differences(expected, found, trusted, seed):
                return Values(differences)
        told += _is_telling(expected, trusted)
        if told == rounds:
            break
    return Values([], "" if told else untold)


def _run_reference(module, seed, nudged):
    try:
        return _run(module, module, seed, nudged)
    except Unsupported as error:
        return NoOutput(f"the judge cannot run {error}")
    except (vulkan.DriverCrash, VkError) as error:
        # A crash is mostly an index out of range.
        return NoOutput(f"with the reference, {_summary(error)}", not isinstance(error, DriverHang | VkError))


def _summary(error):
    return str(error).partition("\n")[0] or f"the Vulkan driver answers {type(error).__name__}"


def _is_telling(outputs, trusted):
    """Whether most of what was written can be compared, and some of that is more than a default."""
    written = compared = 0
    is_special = False
    for label, (before, after, _) in outputs.items():
        changed = after != before
        values = after[changed & trusted[label]]
        written += changed.sum()
        compared += values.size
        is_special |= not np.isin(values, [0, 1] if values.dtype.kind == "f" else [0]).all()
    return bool(is_special and 2 * compared >= written)


def _close(output, found, strictness=1):
    expected = output.after
    if expected.dtype.kind != "f":
        return abs(np.int64(expected) - np.int64(found)) <= output.step if output.step else expected == found
    relative = HALF_TOLERANCE if expected.dtype == np.float16 else TOLERANCE
    return np.isclose(np.float64(found), np.float64(expected), relative / strictness, ABSOLUTE_TOLERANCE / strictness)


def _differences(expected, found, trusted, seed):
    differences = []
    for label, output in expected.items():
        after = output.after
        wrong = np.argwhere(trusted[label] & ~_close(output, found[label].after))
        if len(wrong):
            at = tuple(wrong[0].tolist())
            example = f"at {list(at)}, {after[at]} became {found[label].after[at]}"
            differences.append(Difference("values", f"{label}, seed {seed}: {len(wrong)} of {after.size}; {example}"))
    return differences


def _run(reference, module, seed, nudged=False):
    """The `Output` of `module` for each label."""
    if reference.stage not in RUNNERS:
        raise Unsupported("a stage other than vert, frag and comp")
    if lacking := reference.capabilities & UNSUPPORTED_CAPABILITIES:
        raise Unsupported(min(lacking))
    inputs = Inputs(reference, seed, nudged)
    before = {label: watch.read() for label, watch in inputs.watched.items()}
    options = {"push": inputs.push, "specialization": inputs.specialization, "validate": False}
    with time_limit(TIME_LIMIT):
        outputs = RUNNERS[reference.stage](reference, (module.code, module.entry), inputs, options)
    return outputs | {label: Output(before[label], read(), step) for label, (read, step) in inputs.watched.items()}


def _run_compute(reference, shader, inputs, options):
    vulkan.dispatch(*shader, inputs.resources, GROUPS, **options)
    return {}


def _run_vertex(reference, shader, inputs, options):
    attributes = {
        slot.location: inputs.numbers(slot.type.dtype, (VERTICES + 1, 4)) for slot in _slots(reference, "Input")
    }
    ports = {f"output {slot.location}.{slot.component}": partners.port(slot) for slot in _slots(reference, "Output")}
    for name, type in _written_builtins(reference).items():
        if name in ("Position", "PointSize", *DISTANCES):
            ports[name] = (f"BuiltIn {name}",), "f", type.count or 1
    record = vulkan.Buffer(bytes(16 * len(ports) * VERTICES))
    binding = 0, 1 + max((binding for _, binding in inputs.resources), default=0)
    stages = {"vert": shader, "geom": partners.recorder(tuple(ports.values()), binding)}
    vulkan.draw(
        stages,
        inputs.resources | {binding: record},
        vertices=VERTICES,
        first_vertex=1,
        instances=2,  # the second overwrites the record of the first
        vertex_buffers=_vertex_buffers(attributes),
        topology="point_list",
        **options,
    )
    outputs = {}
    for index, (label, (_, kind, count)) in enumerate(ports.items()):
        values = np.frombuffer(record.data, DTYPES[kind]).reshape(VERTICES, -1, 4)[:, index, :count]
        outputs[label] = Output(np.zeros_like(values), values)
    return outputs


def _run_fragment(reference, shader, inputs, options):
    varyings = _slots(reference, "Input")
    corners = _tiles()
    columns = [corners, *(inputs.numbers(slot.type.dtype, (len(corners), 4)) for slot in varyings)]
    colors = [slot for slot in _slots(reference, "Output") if not slot.decorations.get("Index")]
    has_depth = "FragDepth" in _written_builtins(reference)
    frame = vulkan.draw(
        {"vert": partners.feeder((partners.POSITION, *map(partners.port, varyings))), "frag": shader},
        inputs.resources,
        size=SIZE,
        vertices=len(corners),
        vertex_buffers=_vertex_buffers(dict(enumerate(columns))),
        targets={slot.location: vulkan.Target(TARGET_FORMATS[slot.type.dtype.kind], CLEAR) for slot in colors},
        depth=vulkan.Depth(CLEAR_DEPTH) if has_depth else None,
        **options,
    )
    outputs = {"depth": Output(np.full_like(frame.depth, CLEAR_DEPTH), frame.depth)} if has_depth else {}
    for slot in colors:
        values = frame.targets[slot.location][..., slot.component : slot.component + (slot.type.count or 1)]
        outputs[f"output {slot.location}.{slot.component}"] = Output(np.full_like(values, CLEAR), values)
    return outputs


RUNNERS = {"comp": _run_compute, "vert": _run_vertex, "frag": _run_fragment}


def _slots(module, storage):
    variables = [each for each in module.variables if each.storage == storage]
    found = [slot for each in variables for slot in slots(module, each) if slot.is_used]
    found.sort(key=lambda slot: (slot.location, slot.component))
    if any(slot.type.dtype.itemsize != 4 for slot in found):
        raise Unsupported("an input or an output that does not have 32 bits")
    return found


def _written_builtins(module):
    outputs = [each for each in module.variables if each.storage == "Output"]
    return {name: type for each in outputs for name, type, is_used in builtins(module, each) if is_used}


def _vertex_buffers(attributes):
    """A buffer for each location's array of four components a vertex."""
    return [
        vulkan.VertexBuffer(
            values, 16, [vulkan.Attribute(location, 0, f"r32g32b32a32_{VECTOR_FORMATS[values.dtype.kind]}")]
        )
        for location, values in attributes.items()
    ]


def _tiles():
    """Eight triangles that cover the target, half of them facing away, with depth and perspective."""
    square = [(0, 0), (1, 0), (0, 1), (1, 1), (1, 0), (0, 1)]
    points = np.array([(x + right, y + down) for x in (-1, 0) for y in (-1, 0) for right, down in square])
    depth = 0.5 + points @ (0.2, 0.1)
    w = 1.25 + points @ (0.1, -0.15)
    return np.float32(np.column_stack([points, depth, np.ones(len(points))]) * w[:, None])
