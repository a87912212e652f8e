"""What FXC and DXC share: the result of a compile, linking, and running on the Vulkan judge."""

import functools
import re
import subprocess
from abc import ABC, abstractmethod

import attrs

from .. import hlsl, vulkan
from . import signatures
from .server import SERVER, TIME_LIMIT, ToolFailure

#: In the order of the pipeline.
PROFILES = {
    "vert": "vs",
    "tess_control": "hs",
    "tess_eval": "ds",
    "geom": "gs",
    "task": "as",
    "mesh": "ms",
    "frag": "ps",
    "comp": "cs",
}
PROFILES |= dict.fromkeys(["ray_gen", "closest_hit", "any_hit", "miss", "intersection", "callable"], "lib")

_DIAGNOSTIC = r"(?m)^(?:shader\.hlsl\S* )?(?:fatal |internal )?{}\b.*"


@attrs.frozen(slots=False)
class Compilation:
    compiler: str
    entry: str
    profile: str
    is_ok: bool
    messages: str
    bytecode: bytes = attrs.field(repr=False)

    @property
    def errors(self):
        """The first line of each."""
        return re.findall(_DIAGNOSTIC.format("error"), self.messages)

    @property
    def warnings(self):
        return re.findall(_DIAGNOSTIC.format("warning"), self.messages)

    @functools.cached_property
    def disassembly(self):
        reply = SERVER.ask(f"{self.compiler.lower()}-disassemble", self.checked().bytecode)
        if not reply.is_ok:
            raise ToolFailure(f"{self.compiler} cannot disassemble `{self.entry}`: {reply.messages}")
        return reply.output.rstrip(b"\0").decode()

    @functools.cached_property
    def signatures(self):
        return signatures.read(self.checked().bytecode)

    def checked(self):
        assert self.is_ok, f"{self.compiler} refuses `{self.entry}` as {self.profile}:\n{self.messages}"
        return self


class Judge(ABC):
    name: str

    @abstractmethod
    def least_model(self, source, stage=None):
        """The oldest shader model, such as "5.0", that has all that the text uses; None if the compiler has none."""

    @abstractmethod
    def _arguments(self, source, entry, profile, flags):
        """Those of the server's command, after the source."""

    @abstractmethod
    def _for_vulkan(self, source, entry, stage, resources, **options):
        """A SPIR-V module and the name of its entry point, for resources by (set, binding)."""

    def _adapt(self, binding, resource):
        """The resource in the form in which the module takes it."""
        return resource

    def _connect(self, modules, compiled):
        """The modules, with each varying at one location in the stages that it joins."""
        return modules

    def compile(self, source, entry, stage, model=None, flags=(), time_limit=TIME_LIMIT):
        """Compile at `model`, by default the least. `flags` are as on the command line. A refusal does not raise."""
        model = model or self.least_model(source, stage)
        assert model, f"{self.name} has no shader model for this text"
        profile = f"{PROFILES[stage]}_{model.replace('.', '_')}"
        arguments = self._arguments(source, entry, profile, flags)
        return _compile(self.name, entry, profile, (source, *arguments), time_limit)

    def validate(self, source, entry, stage, **options):
        """Fail with the compiler's messages unless the entry point compiles. `options` are those of `compile`."""
        return self.compile(source, entry, stage, **options).checked()

    def link(self, stages, **options):
        """Fail unless the stages compile and line up. `stages` maps a stage's name to `(source, entry)`."""
        ordered = sorted(stages, key=list(PROFILES).index)
        compiled = {stage: self.validate(*stages[stage], stage, **options) for stage in ordered}
        faults = signatures.mismatches(compiled)
        assert not faults, "\n  ".join([f"{self.name}'s stages do not line up:", *faults])
        return compiled

    def dispatch(self, source, entry, resources, groups=(1, 1, 1), *, model=None, flags=()):
        """Run `groups` workgroups, and leave the results in the resources' `data`."""
        self.validate(source, entry, "comp", model=model, flags=flags)
        code, name = self._module(source, entry, "comp", resources, model, flags)
        vulkan.dispatch(code, name, self._bind(resources, [code]), groups)

    def draw(self, stages, resources=None, *, model=None, flags=(), vertex_buffers=(), **options):
        """As `hlsl.draw`, once the stages link. The attribute at location N feeds `TEXCOORD`N."""
        resources = resources or {}
        if any("src1" in str(target.blend) for target in (options.get("targets") or {}).values()):
            raise ToolFailure("the Direct3D judges do not run dual-source blending")
        compiled = self.link(stages, model=model, flags=flags)
        modules = {stage: self._module(*stages[stage], stage, resources, model, flags) for stage in compiled}
        inputs = compiled["vert"].signatures.inputs if "vert" in compiled else ()
        return vulkan.draw(
            self._connect(modules, compiled),
            self._bind(resources, [code for code, _ in modules.values()]),
            vertex_buffers=_by_register(vertex_buffers, inputs),
            **options,
        )

    def _module(self, source, entry, stage, resources, model, flags):
        bound = hlsl.bind_registers(resources, [])
        code, name = self._for_vulkan(source, entry, stage, bound, model=model, flags=flags)
        _check_spirv(code)
        return code, name

    def _bind(self, resources, modules):
        return {
            (space, binding): [self._adapt(binding, each) for each in as_list(bound)]
            for (space, binding), bound in hlsl.bind_registers(resources, modules).items()
        }


def as_list(bound):
    return bound if isinstance(bound, list | tuple) else [bound]


@functools.lru_cache(maxsize=64)
def _compile(compiler, entry, profile, request, time_limit):
    reply = SERVER.ask(compiler.lower(), *request, time_limit=time_limit)
    messages = re.sub(r"(?m)^[A-Za-z]:\\.*?(?=shader\.hlsl)", "", reply.messages)  # FXC adds the current folder
    return Compilation(compiler, entry, profile, reply.is_ok, messages, reply.output if reply.is_ok else b"")


@functools.lru_cache(maxsize=64)
def _check_spirv(code):
    """lavapipe would crash on an invalid module. It copes with Direct3D's packing, which Vulkan forbids."""
    # Debian's spirv-val knows this extension only by its first name.
    code = code.replace(b"SPV_KHR_compute_shader_derivatives", b"SPV_NV_compute_shader_derivatives\0")
    command = ["spirv-val", "--target-env", "vulkan1.3", "--skip-block-layout", "-"]
    result = subprocess.run(command, input=code, capture_output=True)
    if result.returncode:
        raise ToolFailure(f"the shader compiles, but its SPIR-V is invalid: {result.stderr.decode(errors='replace')}")


def _by_register(vertex_buffers, inputs):
    """The buffers, with each attribute at the register of its `TEXCOORD`, which is its location in the module."""
    registers = {each.index: each.register for each in inputs if each.name == "TEXCOORD"}
    given = {attribute.location for buffer in vertex_buffers for attribute in buffer.attributes}
    assert given >= registers.keys(), f"no attribute feeds TEXCOORD{min(registers.keys() - given)}"
    return [
        attrs.evolve(
            buffer,
            attributes=[
                each._replace(location=registers[each.location])
                for each in buffer.attributes
                if each.location in registers
            ],
        )
        for buffer in vertex_buffers
    ]
