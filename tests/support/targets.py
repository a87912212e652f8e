"""Compiles a shader for a named target, and runs it on that target's judge, bound by the names and slots reported.

    run(source, "wgsl", data, 16)                      # a run case's shape: input bytes to output bytes
    check_case(Shader(case.source, "msl", case.options), case)
    shader = Shader(source, "hlsl")
    shader.dispatch({"args": Buffer(data), "res": output})
    frame = shader.draw({"albedo": Image(texels)})

Resources are keyed by their names in SL, or by (set, binding). What a target lacks raises `CompileError`, for which
`is_refusal` holds. MSL runs workgroups of one invocation, without images, and does not draw. HLSL goes to DXC
where Slang cannot take it.
"""

import attrs

from shaderlang import CompileError
from shaderlang.compiler import Driver
from shaderlang.diagnostics import has_errors
from shaderlang.ir.attributes import DEPTH_WRITE, PIPELINE, WORKGROUP
from shaderlang.ir.stages import COMPUTE
from shaderlang.ir.types import Image as ImageType
from shaderlang.ir.types import innermost
from shaderlang.targets import TARGETS, Settings
from tests.judges import hlsl, metal, opengl, spirv, vulkan, webgpu
from tests.judges.direct3d import DXC
from tests.judges.vulkan import Buffer, Image, Sampler
from tests.support.cases import INCLUDE
from tests.support.run import run_on_vulkan

TEXT_TARGETS = ("glsl", "glsl-es", "hlsl", "msl", "wgsl")
DRIVER = Driver()


def is_refusal(error):
    return all(each.code == "unsupported-by-target" for each in error.diagnostics)


def analyse(source, options=None, path="shader.sl", link=False):
    analysis = DRIVER.analyse(DRIVER.load(str(path), INCLUDE, source), options or {}, link)
    if has_errors(analysis.diagnostics):
        raise CompileError(analysis.diagnostics)
    return analysis.program


def run(source, target, data, output_size, input_kind="storage", options=None, **settings):
    """What one workgroup leaves in the buffer at binding 1, given the data at binding 0."""
    output = Buffer(bytes(output_size))
    Shader(source, target, options, **settings).dispatch({(0, 0): Buffer(data, input_kind), (0, 1): output})
    return output.data


def check_case(shader, case):
    """Check the case that the shader was compiled from.

    What has no values, or MSL cannot run, is only validated. So is, on a text target, what needs addresses or
    specialisation.
    """
    if shader.target == "spv":
        run_on_vulkan(case, shader.codes[shader.entries[0]])
        return
    if case.pipeline:
        shader = shader.of_pipeline(case.pipeline)
    needs_spirv = case.addresses or case.specialization
    output = Buffer(bytes(case.output_size))
    resources = {(0, 0): Buffer(case.input, case.input_kind), (0, 1): output}
    is_single = case.kind == "run" and not needs_spirv and tuple(shader.entries[0].settings[WORKGROUP]) == (1, 1, 1)
    if case.kind == "compile" or needs_spirv or (shader.target == "msl" and not is_single):
        shader.validate()
        return
    if case.kind == "draw":
        case.check_pixels(shader.draw(resources).color)
    else:
        shader.dispatch(resources)
    if case.expected:
        case.check_output(output.data)


class Shader:
    """`source` is text or a linked program. `settings` are those of `Settings`."""

    def __init__(self, source, target, options=None, **settings):
        self.program = analyse(source, options) if isinstance(source, str) else source
        self.target = target
        self.entries = self.program.entry_points
        # WebGPU's y points the other way.
        self.settings = Settings(**{"flip_y": target == "wgsl", **settings})
        self.naming = DRIVER.namings(self.program, [target], self.settings)[target]
        self.codes = {
            entry: DRIVER.emit(
                self.program, [entry] if TARGETS[target].is_per_entry else self.entries, target, self.settings
            )
            for entry in self.entries
        }

    @property
    def text(self):
        return "\n".join(dict.fromkeys(self.codes.values()))

    def of_pipeline(self, name):
        """The same shader with only the entry points of one pipeline."""
        entries = [entry for entry in self.entries if entry.attributes.get(PIPELINE) == name]
        assert entries, f"there is no pipeline `{name}`"
        part = object.__new__(type(self))
        vars(part).update(vars(self), entries=entries, codes={entry: self.codes[entry] for entry in entries})
        return part

    def validate(self):
        if self.target in ("wgsl", "msl"):
            (webgpu if self.target == "wgsl" else metal).validate(self.text)
        for entry, code in self.codes.items():
            if self.target == "hlsl":
                (hlsl if hlsl.takes(code) else DXC).validate(code, self.naming.entry_points[entry], entry.stage.name)
            elif self.target == "spv":
                spirv.validate(code, scalar_layout=True)
            elif self.target.startswith("glsl"):
                opengl.validate(code, entry.stage.name)

    def dispatch(self, resources, groups=(1, 1, 1), **options):
        (entry,) = [each for each in self.entries if each.stage is COMPUTE]
        code, name, bound = self.codes[entry], self.naming.entry_points[entry], self._bind(resources)
        if self.target.startswith("glsl"):
            self.validate()
            opengl.dispatch(code, bound, groups, **options)
        elif self.target == "msl":
            assert (*groups[1:], *entry.settings[WORKGROUP]) == (1,) * 5
            metal.dispatch(code, name, dict(bound), groups[0])
        else:
            {"hlsl": hlsl, "wgsl": webgpu, "spv": vulkan}[self.target].dispatch(
                code, name, dict(bound), groups, **options
            )

    def draw(self, resources=None, **options):
        bound = self._bind(resources or {})
        if self.target.startswith("glsl"):
            self.validate()
            return opengl.draw({entry.stage.name: code for entry, code in self.codes.items()}, bound, **options)
        if self.target == "wgsl" and any(DEPTH_WRITE in entry.settings for entry in self.entries):
            options.setdefault("depth", vulkan.Depth(test="always"))
        stages = {entry.stage.name: (code, self.naming.entry_points[entry]) for entry, code in self.codes.items()}
        if self.target == "hlsl" and not hlsl.takes(self.text):
            return DXC.draw(stages, dict(bound), **options)
        return {"hlsl": hlsl, "wgsl": webgpu, "spv": vulkan}[self.target].draw(stages, dict(bound), **options)

    def _bind(self, resources):
        """Pairs of a judge's key and a resource, for all that the entry points use."""
        given = {
            variable: resources.get(variable.name, resources.get((each.set, each.binding)))
            for variable, each in self.program.resources.items()
            if any(variable in entry.globals for entry in self.entries) and variable.space != "primitive"
        }
        bind = getattr(self, f"_bind_{self.target.removesuffix('-es')}")
        by_name = {variable.name: resource for variable, resource in given.items()}
        return [pair for variable, resource in given.items() for pair in bind(variable, resource, by_name)]

    def _bind_spv(self, variable, resource, _):
        each = self.program.resources[variable]
        yield (each.set, each.binding), resource

    def _bind_glsl(self, variable, resource, by_name):
        slot = self.naming.resources[variable]
        units = (slot.extra or {}).get("texture_units")
        if variable.layout or (isinstance(innermost(variable.type), ImageType) and not units):
            # Where the text has slots, they are what is put to the test.
            yield slot.slot if "binding =" in self.text else slot.name, resource
        for unit in units or ():
            sampler = by_name.get(unit.get("sampler"), getattr(resource, "sampler", Sampler()))
            sampler = sampler[unit["sampler_index"]] if "sampler_index" in unit else sampler
            sampler = sampler if unit["compares"] else attrs.evolve(sampler, compare=None)
            yield (
                unit["name"],
                _each(resource, lambda image, s=sampler: attrs.evolve(image, kind="combined", sampler=s)),
            )

    def _apart(self, variable, resource, key):
        """A resource, and the sampler that was split off it."""
        slot = self.naming.resources[variable]
        if "sampler_slot" not in slot.extra:
            return [(key(slot.slot, slot.extra.get("register_class")), resource)]
        return [
            (key(slot.slot, "t"), _each(resource, lambda image: attrs.evolve(image, kind="sampled"))),
            (key(slot.extra["sampler_slot"], "s"), _each(resource, lambda image: image.sampler)),
        ]

    def _bind_hlsl(self, variable, resource, _):
        space = self.naming.resources[variable].extra["space"]
        return self._apart(variable, resource, lambda slot, letter: f"{letter}{slot}, space{space}")

    def _bind_wgsl(self, variable, resource, _):
        return self._apart(variable, resource, lambda slot, _: (self.program.resources[variable].set or 0, slot))

    def _bind_msl(self, variable, resource, by_name):
        slot = self.naming.resources[variable]
        yield slot.slot, resource
        if "sizes_slot" in slot.extra:
            sizes = bytearray(4 * 31)
            for each in self.naming.resources.values():
                if "sizes_slot" in each.extra and each.name in by_name:
                    sizes[4 * each.slot : 4 * each.slot + 4] = len(by_name[each.name].data).to_bytes(4, "little")
            yield slot.extra["sizes_slot"], Buffer(sizes, "uniform")


def _each(resource, change):
    return change(resource) if isinstance(resource, Image) else [change(each) for each in resource]
