"""The judges of what a browser takes: Tint for WGSL in `webgpu`, and ANGLE for GLSL ES 300 in `webgl`.

Both run in one headless Chromium for each process, on SwiftShader. The first call starts it. A shader that does not
end, or that crashes it, fails with `Hung`, and the next call starts another.
"""

from .protocol import Hung, Refused, Unrunnable, Warned

__all__ = ["Hung", "Refused", "Unrunnable", "Warned"]
