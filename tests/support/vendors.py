"""The vendors' own compilers, each as a kind of `Shader`.

check_case(shader_for("fxc", case.source, case.options), case)
VettedShader(source, "wgsl").dispatch(resources)       # runs on wgpu, once Tint has accepted it
"""

from tests.judges.chromium import Unrunnable
from tests.judges.direct3d import DXC, FXC
from tests.support.browser import BrowserShader
from tests.support.direct3d import Direct3DShader
from tests.support.targets import Shader, check_case

#: The target that each judges.
VENDORS = {"fxc": "hlsl", "dxc": "hlsl", "tint": "wgsl", "angle": "glsl-es"}


class OutOfReach(Exception):
    """The shader uses something that the manual says this compiler does not serve."""


def vendor_shader(vendor, source, options=None, **settings):
    """Raises `CompileError` where the target refuses the shader, and `OutOfReach` where only this judge would."""
    if VENDORS[vendor] != "hlsl":
        try:
            return BrowserShader(source, VENDORS[vendor], options, **settings)
        except Unrunnable as reason:
            raise OutOfReach(reason) from None
    shader = Direct3DShader(source, {"fxc": FXC, "dxc": DXC}[vendor], options, **settings)
    if shader.judge.least_model(shader.text) is None:
        raise OutOfReach("the shader needs shader model 6")
    return shader


def shader_for(judge, source, options=None, **settings):
    """`judge` is a vendor, or a target, for its own judge."""
    if judge in VENDORS:
        return vendor_shader(judge, source, options, **settings)
    return Shader(source, judge, options, **settings)


def check_where_runnable(shader, case):
    """Check a case. Gives whether the judge could compute its values; it has accepted the shader either way."""
    try:
        check_case(shader, case)
    except Unrunnable:
        return False
    return True


class VettedShader(Shader):
    """A shader that cannot be made unless every vendor's compiler for its target accepts it and links its stages."""

    def __init__(self, source, target, options=None, **settings):
        super().__init__(source, target, options, **settings)
        is_for_webgl = target == "glsl-es" and all(code.startswith("#version 300") for code in self.codes.values())
        for vendor in VENDORS:
            if VENDORS[vendor] == target and (vendor != "angle" or is_for_webgl):
                try:
                    vendor_shader(vendor, self.program, **self.settings._asdict()).validate()
                except OutOfReach:
                    continue
