"""Makes a fragment shader of a Shadertoy `mainImage`, by giving it the GLSL that the site would."""

from __future__ import annotations

import re

import attrs

from shaderlang.glsl.preprocess.outline import Outline, outline_of
from shaderlang.source import Source

_INPUTS = {
    "iResolution": "vec3 {}",
    **dict.fromkeys(["iTime", "iTimeDelta", "iFrameRate", "iSampleRate"], "float {}"),
    "iFrame": "int {}",
    **dict.fromkeys(["iMouse", "iDate"], "vec4 {}"),
    "iChannelTime": "float {}[4]",
    "iChannelResolution": "vec3 {}[4]",
    **dict.fromkeys([f"iChannel{number}" for number in range(4)], "sampler2D {}"),
}
_MAIN = """

layout(location = 0) out vec4 fragColor;

void main()
{
    // Shadertoy counts rows from the bottom, and ignores alpha.
    mainImage(fragColor, vec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y));
    fragColor.a = 1.0;
}
"""


def is_shadertoy(text: str) -> bool:
    code = re.sub(r"//[^\n]*|/\*.*?(?:\*/|\Z)", " ", text, flags=re.DOTALL)
    return bool(re.search(r"\bvoid\s+mainImage\s*\(", code)) and not re.search(r"\bvoid\s+main\s*\(", code)


def as_fragment_shader(outline: Outline) -> Outline:
    """Declares only the inputs that the file names and does not declare, or all if it includes others."""
    text = outline.source.text
    words = {"iResolution", *(_INPUTS if "#include" in text else re.findall(r"\bi[A-Z]\w+", text))}
    words -= set(re.findall(r"\buniform\s+\w+\s+(\w+)", text))
    inputs = "".join(f"uniform {form.format(name)};\n" for name, form in _INPUTS.items() if name in words)
    before, after = [
        outline_of(Source(f"<the Shadertoy frame of {outline.source.path}>", each)) for each in (inputs, _MAIN)
    ]
    return attrs.evolve(outline, parts=[*before.parts, *outline.parts, *after.parts])
