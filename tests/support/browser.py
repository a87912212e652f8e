"""A `Shader` whose judge is a browser: Tint for "wgsl", and ANGLE, as WebGL 2, for "glsl-es".

    shader = BrowserShader(source, "wgsl")
    shader.validate()
    check_case(BrowserShader(case.source, "glsl-es", case.options), case)

It does what a web page would do. WebGPU's layouts, vertex buffers and targets come from the reflection, so a text that
contradicts the reflection fails. WebGL gets GLSL ES 300 with `depth_range="gl"`, and runs a compute stage as the
fragment stage that `as_fragment` makes of it. Further arguments of `validate`, `dispatch` and `draw` go to the judge.

Where a judge can give no values, `Unrunnable` is raised: on WebGPU by `dispatch` and `draw`, after the shader is found
valid, and on WebGL when the shader is made.
"""

import json
import math

from shaderlang.ir.attributes import DEPTH_WRITE, PIPELINE
from shaderlang.ir.stages import COMPUTE, FRAGMENT, VERTEX
from shaderlang.link.matching import neighbours
from tests.judges.chromium import webgl, webgpu
from tests.judges.vulkan import Depth, Sampler
from tests.judges.webgpu import SAMPLE_TYPES, texture_format
from tests.support.as_fragment import as_fragment
from tests.support.run import with_entry_points
from tests.support.targets import DRIVER, Shader, analyse

BROWSER_TARGETS = ("wgsl", "glsl-es")
VISIBILITIES = {VERTEX.name: webgpu.VERTEX, FRAGMENT.name: webgpu.FRAGMENT, COMPUTE.name: webgpu.COMPUTE}
ACCESS_MODES = {"readonly": "read-only", "writeonly": "write-only", "readwrite": "read-write"}
TARGET_FORMATS = {"f32": "rgba8", "f16": "rgba8", "i32": "rgba8i", "u32": "rgba8ui"}


class BrowserShader(Shader):
    def __new__(cls, source, target, options=None, **settings):
        return super().__new__({"wgsl": _WebGpuShader, "glsl-es": _WebGlShader}[target])

    def _pipelines(self):
        """The entry points of each pipeline: two that are known to belong together, or else one alone."""
        blocks = {}
        for entry in self.entries:
            if PIPELINE in entry.attributes:
                blocks.setdefault(entry.attributes[PIPELINE], []).append(entry)
        joined = [*neighbours(self.entries), *blocks.values()]
        return [*joined, *([entry] for entry in self.entries if not any(entry in each for each in joined))]

    def _compute_stage(self):
        (entry,) = [each for each in self.entries if each.stage is COMPUTE]
        return entry

    def _graphics_stages(self):
        entries = [each for each in self.entries if each.stage.is_graphics]
        assert len(entries) == len({each.stage for each in entries}), "a draw takes one entry point for each stage"
        return entries


class _WebGpuShader(BrowserShader):
    def validate(self, **options):
        webgpu.validate(self.text, [self._pipeline(entries) for entries in self._pipelines()], **options)

    def dispatch(self, resources, groups=(1, 1, 1), **options):
        entry, bound = self._compute_stage(), dict(self._bind(resources))
        self._validate_if_unrunnable(options)
        layout = _layout(self._reflection([entry]), bound)
        webgpu.dispatch(self.text, self.naming.entry_points[entry], bound, groups, layout=layout, **options)

    def draw(self, resources=None, **options):
        entries, bound = self._graphics_stages(), dict(self._bind(resources or {}))
        self._validate_if_unrunnable(options)
        if any(DEPTH_WRITE in entry.settings for entry in entries):
            options.setdefault("depth", Depth())
        stages = {entry.stage.name: (self.text, self.naming.entry_points[entry]) for entry in entries}
        return webgpu.draw(stages, bound, layout=_layout(self._reflection(entries), bound), **options)

    def _validate_if_unrunnable(self, options):
        if not webgpu.can_run(self.text):
            self.validate(**{key: options[key] for key in ("features", "allow_warnings", "seconds") if key in options})

    def _reflection(self, entries):
        return json.loads(DRIVER.reflection_text(self.program, entries, ["wgsl"], self.settings))

    def _pipeline(self, entries):
        reflection = self._reflection(entries)
        stages = {each["stage"]: each for each in reflection["entry_points"]}
        names = {stage: each["emitted_name"]["wgsl"] for stage, each in stages.items()}
        layout = _layout(reflection, {})
        if COMPUTE.name in stages:
            return webgpu.Compute(names[COMPUTE.name], layout)
        vertex, fragment = stages.get(VERTEX.name, {}), stages.get(FRAGMENT.name, {})
        return webgpu.Render(
            names.get(VERTEX.name),
            names.get(FRAGMENT.name),
            layout,
            [_vertex_buffer(each) for each in vertex.get("vertex_buffers", ())],
            {at: TARGET_FORMATS[each["scalar"]] for each in fragment.get("outputs", ()) for at in _locations(each)},
            Depth(),
            vertex.get("topology", "triangle_list"),
        )


class _WebGlShader(BrowserShader):
    def __init__(self, source, target, options=None, **settings):
        program = analyse(source, options) if isinstance(source, str) else source
        drawing = with_entry_points(program, [each for each in program.entry_points if each.stage is not COMPUTE])
        super().__init__(drawing, target, **{"depth_range": "gl", **settings, "glsl_version": 300})
        self.program, self.entries = program, program.entry_points
        for entry in self.entries:
            if entry.stage is COMPUTE:
                self.codes[entry] = self._shader_of(as_fragment(program, entry, {})).text

    def validate(self, **options):
        for entries in self._pipelines():
            stages = {(FRAGMENT if each.stage is COMPUTE else each.stage).name: self.codes[each] for each in entries}
            webgl.validate(stages, **options)

    def dispatch(self, resources, groups=(1, 1, 1), **options):
        given = {
            variable: resources.get(variable.name, resources.get((each.set, each.binding)))
            for variable, each in self.program.resources.items()
        }
        drawn = as_fragment(self.program, self._compute_stage(), given, groups)
        shader = self._shader_of(drawn)
        stages, bound = {"vert": webgl.COVER, "frag": shader.text}, shader._bind(drawn.resources)
        frame = webgl.draw(stages, bound, size=drawn.size, targets={0: "rgba32ui"}, depth_range="gl", **options)
        drawn.write_back(frame.color)

    def draw(self, resources=None, **options):
        stages = {entry.stage.name: self.codes[entry] for entry in self._graphics_stages()}
        return webgl.draw(stages, self._bind(resources or {}), **{"depth_range": self.settings.depth_range, **options})

    def _shader_of(self, drawn):
        return Shader(drawn.program, self.target, **self.settings._asdict())


# What a WebGPU host makes of the reflection


def _layout(reflection, bound):
    """`bound` has the samplers that will be used, if they are known."""
    layout = {}
    for resource in (each for each in reflection["resources"] if each["used"]):
        group, kind = resource["set"] or 0, resource["kind"]
        slot = group, resource["slot"]["wgsl"]
        if "image" in resource:
            entries = {slot: _texture(resource)}
            if "sampler_slot" in resource:
                slot = group, resource["sampler_slot"]["wgsl"]
                entries[slot] = _sampler(
                    resource["image"]["depth"] and "sampler_compares" not in resource, bound.get(slot)
                )
        elif "size" in resource:
            entries = {slot: _buffer(resource)}
        else:
            entries = {slot: _sampler({"comparison_state": True, "sampler_state": False}[kind], bound.get(slot))}
        visibility = sum(VISIBILITIES[stage] for stage in resource["stages"])
        layout |= {slot: {"visibility": visibility, **entry} for slot, entry in entries.items()}
    return layout


def _buffer(resource):
    if resource["kind"] != "storage":
        return {"buffer": {"type": "uniform"}}
    return {"buffer": {"type": "read-only-storage" if resource["access"] == "readonly" else "storage"}}


def _sampler(compares, sampler):
    return {"sampler": {"type": "comparison" if compares else webgpu.filtering(sampler or Sampler())}}


def _texture(resource):
    image = resource["image"]
    view = {"viewDimension": image["dimension"].lower() + ("-array" if image["arrayed"] else "")}
    if "access" in resource:
        storage = {"access": ACCESS_MODES[resource["access"]], "format": texture_format(image["format"])}
        return {"storageTexture": storage | view}
    type = "depth" if image["depth"] else SAMPLE_TYPES[image["scalar"]]
    if image["multisampled"] and type == "float":
        type = "unfilterable-float"
    return {"texture": {"sampleType": type, "multisampled": image["multisampled"], **view}}


def _vertex_buffer(buffer):
    attributes = [
        {
            "shaderLocation": each["location"],
            "offset": each["offset"],
            "format": each["format"].replace("_", "-"),
        }
        for each in buffer["attributes"]
    ]
    return {"arrayStride": buffer["stride"], "stepMode": buffer["rate"], "attributes": attributes}


def _locations(output):
    count = math.prod(output.get("array_lengths", ())) * output.get("columns", 1)
    return range(output["location"], output["location"] + count)
