"""The judges `FXC` and `DXC`: Microsoft's compilers of HLSL, under Wine. `scripts/judges/direct3d` sets them up.

Each has the `validate`, `dispatch` and `draw` of `tests.judges.hlsl`, and more:

    result = FXC.compile(source, "Main", "comp")       # .is_ok, .errors, .warnings, .bytecode, .disassembly
    DXC.compile(source, "Main", "comp", model="6.6", flags=["-Od"])
    DXC.link({"vert": (source, "Vertex"), "frag": (source, "Fragment")})
    FXC.dispatch(source, "Main", {"b0": Buffer(data, "uniform"), "u1": output})

A verdict against the shader is an `AssertionError`. `ToolFailure` means that there is no verdict: a compiler hung or
crashed, or what it accepted cannot be brought to lavapipe.
"""

from .dxc import Dxc
from .fxc import Fxc
from .server import ToolFailure

__all__ = ["DXC", "FXC", "ToolFailure"]

FXC = Fxc()
DXC = Dxc()
