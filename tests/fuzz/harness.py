"""Runs batches of random programs on judges, and shrinks what fails."""

import copy
import functools
import re
import signal
import struct
from typing import NamedTuple

import shaderlang
from shaderlang.ir.attributes import CONSTANT_ID
from shaderlang.ir.types import BOOL, F32, I32, U32
from tests.judges.chromium import Unrunnable
from tests.judges.direct3d import ToolFailure
from tests.judges.vulkan import Buffer
from tests.support.browser import BrowserShader
from tests.support.direct3d import Direct3DShader
from tests.support.targets import Shader
from tests.support.vendors import VENDORS, vendor_shader

from . import images
from .batches import batch
from .lockstep import Unspecified
from .oracle import trial_of
from .shrinker import shrink
from .traits import REACH

PATIENCE_SECONDS = 120
WRONG_VALUES = "wrong values"
_PACKING = {I32: "<i", U32: "<I", F32: "<f", BOOL: "<I"}
#: A line that only introduces the judge's own words, or a warning before them.
_PREAMBLE = re.compile(r"(refuses .*|warns|does not compile.*):$|\bwarning X")
#: How FXC's and DXC's judges say that the compiler took a shader which cannot be brought to lavapipe.
_ACCEPTED = re.compile(r"[FD]XC accepts|the shader compiles")


class Outcome(NamedTuple):
    #: `dropped` as unspecified, `failed`, `accepted` by a judge that cannot run it, or `right`.
    status: str
    #: The judge's first error.
    error: str = ""
    #: Of a failure: the case's file, and all that the judge said.
    source: str = ""
    message: str = ""

    @property
    def kind(self):
        """The error without its places, names and numbers. Failures are grouped by it, and shrinking keeps it."""
        if self.error.startswith(WRONG_VALUES):
            return WRONG_VALUES
        error = re.sub(r"\S*shader\.hlsl\S* ", "", self.error)
        return re.sub(r"\b(?!X\d{4}\b)\w*\d\w*", "_", re.sub(r"'[^']*'|`[^`]*`", "_", error))[:160]


def run(trial, judge, seconds=PATIENCE_SECONDS):
    """Fail unless the judge takes the trial and computes its values. Gives whether it could compute any."""
    case, program = trial.case, trial.program
    shader = vendor_shader(judge, program) if judge in VENDORS else Shader(program, judge)
    if judge == "spv":
        shader.validate()
    options = _override(shader, trial.overrides) | _limit_time(shader, seconds)
    used = [each.name for each in program.entry_points[-1].as_written.globals if each.space == "handle"]
    resources = {name: images.resource(name) for name in used}
    resources |= {"args": Buffer(case.input, case.input_kind), "res": Buffer(bytes(case.output_size))}
    try:
        frame = (shader.draw if case.kind == "draw" else shader.dispatch)(resources, **options)
    except Unrunnable:
        return False
    except ToolFailure as failure:
        if not _ACCEPTED.match(str(failure)):
            raise
        return False
    trial.check(resources["res"].data, frame and frame.color, {name: resources[name].data for name in trial.images})
    return True


def _limit_time(shader, seconds):
    """Limits each of a vendor's compiles. Gives the options for the run."""
    if isinstance(shader, Direct3DShader):
        shader.judge = copy.copy(shader.judge)
        shader.judge.compile = functools.partial(shader.judge.compile, time_limit=seconds)
    return {"seconds": seconds} if isinstance(shader, BrowserShader) else {}


def _override(shader, overrides):
    """Sets specialisation constants as the target's host does: in the text, or by the options that it gives."""
    given = {each.attributes[CONSTANT_ID]: (each.type, value) for each, value in overrides.items()}
    if not given:
        return {}
    if shader.target == "spv":
        return {"specialization": {id: struct.pack(_PACKING[type], value) for id, (type, value) in given.items()}}
    if shader.target == "wgsl":
        return {"constants": {str(id): float(value) for id, (_, value) in given.items() if f"@id({id})" in shader.text}}
    for id, (type, value) in given.items():
        macro = f"#define SL_CONSTANT_{id} {str(value).lower()}{'u' * (type is U32)}\n"
        for entry, code in shader.codes.items():
            shader.codes[entry] = code.replace(f"#ifndef SL_CONSTANT_{id}\n", f"{macro}#ifndef SL_CONSTANT_{id}\n")
    return {}


def attempt(batch, judge, seconds=PATIENCE_SECONDS, trial_of=trial_of):
    """The `Outcome` of a batch."""
    source = None
    try:
        trial = trial_of(batch)
        source = trial.case.source
        return Outcome("right" if run(trial, judge, seconds) else "accepted")
    except Unspecified as reason:
        return Outcome("dropped", str(reason))
    except Exception as error:
        # Without a source, the fault is the generator's or the checker's.
        return Outcome("failed", "before the judge: " * (not source) + _first(error), source or batch.text, str(error))


def _first(error):
    lines = [line.strip() for line in str(error).splitlines() if line.strip()] or [""]
    if lines[0].endswith(f"gave {WRONG_VALUES}:"):
        return f"{WRONG_VALUES}: {lines[1]}"
    said = [line for line in lines if not _PREAMBLE.search(line)] or lines
    first = next((line for line in said if re.search(r"(?i)\berror\b(?! while)", line)), said[0])
    return first if isinstance(error, AssertionError | shaderlang.CompileError) else f"{type(error).__name__}: {first}"


_shared_trial_of = functools.lru_cache(maxsize=len(REACH))(trial_of)


def attempt_in_time(batch, judge, seconds):
    """As `attempt`, of a flattened batch, which is evaluated once for all judges. A hang ends this process."""
    signal.alarm(PATIENCE_SECONDS + seconds)
    try:
        return attempt(batch, judge, seconds, _shared_trial_of)
    finally:
        signal.alarm(0)


def specified(seed, size, reach, judge, attempt=attempt):
    """The programs of a batch that have one right output, and their `Outcome` together."""
    indices = list(range(size))
    outcome = attempt(batch(seed, indices, reach), judge)
    if outcome.status != "dropped":
        return indices, outcome
    indices = [index for index in indices if size > 1 and _is_specified(batch(seed, [index], reach))]
    outcome = attempt(batch(seed, indices, reach), judge) if indices else outcome
    return indices if outcome.status != "dropped" else [], outcome


def _is_specified(batch):
    try:
        trial_of(batch)
    except Exception as error:
        # Any other is a fault, which `attempt` will report.
        return not isinstance(error, Unspecified)
    return True


def shrunk(seed, indices, reach, judge, outcome, attempt=attempt):
    """The `Outcome` of a small batch that fails in the same way."""

    def fails(candidate):
        nonlocal outcome
        found = attempt(candidate, judge)
        if is_same := found.status == "failed" and found.kind == outcome.kind:
            outcome = found
        return is_same

    alone = (batch(seed, [index], reach) for index in indices if len(indices) > 1)
    failing = next(filter(fails, alone), None) or batch(seed, indices, reach)
    shrink(failing.source, lambda: fails(failing))
    return outcome
