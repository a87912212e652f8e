"""The vendors' own compilers, each as a kind of `Shader`."""

from tests.judges.chromium import Unrunnable
from tests.judges.direct3d import DXC, FXC
from tests.support.browser import BrowserShader
from tests.support.direct3d import Direct3DShader
from tests.support.targets import check_case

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
        raise OutOfReach("shader model 5 has no subgroups, `f16` or `view_index`")
    return shader


def check_where_runnable(shader, case):
    """Check a case. Gives whether the judge could compute its values; it has accepted the shader either way."""
    try:
        check_case(shader, case)
    except Unrunnable:
        return False
    return True
