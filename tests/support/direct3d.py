"""A `Shader` for HLSL whose judge is FXC or DXC.

    shader = Direct3DShader(source, FXC)
    shader.validate()                                  # compiles every entry point, and links the stages
    check_case(Direct3DShader(case.source, DXC, case.options), case)

FXC has no shader model for much that DXC has: `judges_of` names the judges that a text is for.
"""

from shaderlang.ir.attributes import PIPELINE
from shaderlang.ir.stages import COMPUTE, RAY_GEN
from tests.judges.direct3d import DXC, FXC
from tests.support.targets import Shader

JUDGES = (FXC, DXC)


def judges_of(text):
    return [judge for judge in JUDGES if judge.least_model(text)]


class Direct3DShader(Shader):
    """The methods also take the judge's `model` and `flags`."""

    def __init__(self, source, judge, options=None, **settings):
        super().__init__(source, "hlsl", options, **settings)
        self.judge = judge

    def compile(self, **options):
        """Each entry point's `Compilation`, accepted or not, by its name in SL."""
        return {each.name: self.judge.compile(*self._code(each), each.stage.name, **options) for each in self.entries}

    def validate(self, **options):
        for entry in self.entries:
            self.judge.validate(*self._code(entry), entry.stage.name, **options)
        for entries in self._pipelines():
            self.judge.link(self._stages(entries), **options)

    def dispatch(self, resources, groups=(1, 1, 1), **options):
        (entry,) = [each for each in self.entries if each.stage is COMPUTE]
        self.judge.dispatch(*self._code(entry), dict(self._bind(resources)), groups, **options)

    def draw(self, resources=None, **options):
        (entries,) = self._pipelines()
        return self.judge.draw(self._stages(entries), dict(self._bind(resources or {})), **options)

    def trace(self, resources, size=(1, 1, 1), **tables):
        """`tables` are those of `DXC.trace`, with the names of entry points."""
        (entry,) = [each for each in self.entries if each.stage is RAY_GEN]
        self.judge.trace(self._code(entry), dict(self._bind(resources)), size, **tables)

    def _code(self, entry):
        return self.codes[entry], self.naming.entry_points[entry]

    def _stages(self, entries):
        return {entry.stage.name: self._code(entry) for entry in entries}

    def _pipelines(self):
        """The graphics entry points of each `pipeline` block, and those outside one if no two share a stage."""
        groups = {}
        for entry in self.entries:
            if entry.stage.is_graphics:
                groups.setdefault(entry.attributes.get(PIPELINE), []).append(entry)
        return [group for group in groups.values() if len({entry.stage for entry in group}) == len(group)]
