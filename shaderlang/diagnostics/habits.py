"""How SL spells what people are used to from GLSL, HLSL and their neighbours."""

import re

_EXTERNAL = "declare it in a block: `external { camera: uniform[Camera], albedo: sampler2D }`"
_OPTION = "declare `option Name: bool = false;`, and use `const if (Name)` or `[cond(Name)]`"
_STAGE_IO = "an entry point takes its inputs as parameters and returns its outputs"
_NO_PREPROCESSOR = "SL has no preprocessor"

#: The message and the help for a mark or words at which the parser stops.
FOREIGN_SYNTAX = {
    "#": (_NO_PREPROCESSOR, "remove this line"),
    "#include": (_NO_PREPROCESSOR, "write `import Lighting.Brdf;` to use `Lighting/Brdf.sl`"),
    "#define": (_NO_PREPROCESSOR, "write `const Name = 1;`, or `option Name: i32 = 1;` to set it with `-D`"),
    **dict.fromkeys(["#if", "#ifdef", "#ifndef", "#else", "#elif", "#endif"], (_NO_PREPROCESSOR, _OPTION)),
    "@": ("attributes stand in square brackets", "write `[entry(vert)]` or `[location(0)]`"),
    "::": ("SL has no `::`", "write `.`"),
    "for (": ("SL has no C-style `for`", "write `for i in 0 -> count { ... }`"),
    "do {": ("SL has no `do` loop", "write `while (true) { ...; if (!condition) break; }`"),
    "loop {": ("SL has no `loop`", "write `while (true) { ... }`"),
    "let mut": ("SL has no `mut`", "every `let` variable can be assigned"),
    "var": ("a variable starts with `let`", "write `let`"),
    "auto": ("a variable starts with `let`", "write `let`"),
    "static": ("SL has no `static`", "write `const` for a constant, or `let` at top level for a variable"),
    "groupshared": ("workgroup memory starts with `shared`", "write `shared tile: array[f32, 64];`"),
    "precision": ("SL has no precision qualifiers", "remove this line; the half type is `f16`"),
    "typedef": ("SL has no `typedef`", "write `alias Name = Type;`"),
    **{word: (f"SL has no `{word}` declaration", _EXTERNAL) for word in ("uniform", "cbuffer", "buffer", "layout")},
    **{word: (f"SL has no `{word}` declaration", _STAGE_IO) for word in ("varying", "attribute", "in", "out", "flat")},
    **{
        word: (f"SL has no `{word}` declaration", _EXTERNAL)
        for word in "Texture2D RWTexture2D TextureCube SamplerState StructuredBuffer RWStructuredBuffer".split()
    },
    "layout(local_size": ("SL has no `layout` declaration", "give the function `[entry(comp), workgroup(8, 8)]`"),
    **dict.fromkeys(["function", "func", "def"], ("a function starts with `fn`", "write `fn`")),
    "pub": ("SL has no `pub`", "write `[export]`"),
    "trait": ("SL has no `trait`", "write `interface`"),
    "class": ("SL has no `class`", "write a `struct`, and its methods in an `impl`"),
}

FOREIGN_OPERATORS = {
    "**": "write `pow(x, y)`",
    "^^": "on `bool`, write `!=`",
    "and": "write `&&`",
    "or": "write `||`",
}
ANGLE_BRACKETS = "type arguments stand in square brackets"
RANGE = ("SL has no `..`", "a range is written `0 -> count`")

_SCALARS = {"float": "f32", "double": "f64", "half": "f16", "int": "i32", "uint": "u32", "bool": "bool"}
_VECTORS = {"float": "vec{}", "int": "ivec{}", "uint": "uvec{}", "bool": "bvec{}"}

#: Names with a drop-in replacement.
_RENAMED = {
    "mix": "lerp",
    "frac": "fract",
    "inversesqrt": "rsqrt",
    "inverseSqrt": "rsqrt",
    "radians": "deg2rad",
    "degrees": "rad2deg",
    "roundEven": "roundeven",
    "mad": "fma",
    **dict.fromkeys(["dFdx", "dpdx"], "ddx"),
    **dict.fromkeys(["dFdy", "dpdy"], "ddy"),
    **dict.fromkeys(["dFdxFine", "ddx_fine"], "ddxfine"),
    **dict.fromkeys(["dFdyFine", "ddy_fine"], "ddyfine"),
    **dict.fromkeys(["dFdxCoarse", "ddx_coarse"], "ddxcoarse"),
    **dict.fromkeys(["dFdyCoarse", "ddy_coarse"], "ddycoarse"),
    **dict.fromkeys(["bitCount", "countbits"], "count_ones"),
    **dict.fromkeys(["bitfieldReverse", "reversebits"], "reverse_bits"),
    **dict.fromkeys(["findMSB", "firstbithigh"], "first_leading_bit"),
    **dict.fromkeys(["findLSB", "firstbitlow"], "first_trailing_bit"),
    "bitfieldExtract": "extract_bits",
    "bitfieldInsert": "insert_bits",
    **dict.fromkeys(["floatBitsToInt", "asint"], "bitcast[i32]"),
    **dict.fromkeys(["floatBitsToUint", "asuint"], "bitcast[u32]"),
    **dict.fromkeys(["intBitsToFloat", "uintBitsToFloat", "asfloat"], "bitcast[f32]"),
    **dict.fromkeys(["barrier", "GroupMemoryBarrierWithGroupSync", "workgroupBarrier"], "workgroup_barrier"),
    **dict.fromkeys(["samplerCube", "TextureCube"], "sampler_cube"),
    **dict.fromkeys(["sampler2DArray", "Texture2DArray"], "sampler2D_array"),
    "sampler2DShadow": "depth_sampler2D",
    "Texture2D": "sampled2D",
    "SamplerState": "sampler_state",
    "SamplerComparisonState": "comparison_state",
    **dict.fromkeys(["countOneBits", "popcount"], "count_ones"),
    "ceiling": "ceil",
    "static_assert": "const_assert",
    "WaveActiveSum": "subgroup_add",
    "WaveActiveProduct": "subgroup_mul",
    "WaveActiveMin": "subgroup_min",
    "WaveActiveMax": "subgroup_max",
    "WaveActiveBallot": "subgroup_ballot",
    "WavePrefixSum": "subgroup_exclusive_add",
    "WaveReadLaneFirst": "subgroup_broadcast_first",
    **dict.fromkeys(["nonuniformEXT", "NonUniformResourceIndex"], "non_uniform"),
    **dict.fromkeys(["printf", "debugPrintfEXT"], "debug_print"),
}

_BUILTINS = {
    "position": "gl_Position SV_Position",
    "frag_coord": "gl_FragCoord",
    "frag_depth": "gl_FragDepth SV_Depth",
    "front_facing": "gl_FrontFacing SV_IsFrontFace",
    "vertex_index": "gl_VertexID gl_VertexIndex SV_VertexID",
    "instance_index": "gl_InstanceID gl_InstanceIndex SV_InstanceID",
    "point_size": "gl_PointSize",
    "global_invocation_indices": "gl_GlobalInvocationID SV_DispatchThreadID",
    "local_invocation_indices": "gl_LocalInvocationID SV_GroupThreadID",
    "local_invocation_index": "gl_LocalInvocationIndex SV_GroupIndex",
    "workgroup_indices": "gl_WorkGroupID SV_GroupID",
}

_ATTRIBUTE_WORDS = {
    "frag": "pixel",
    "comp": "kernel",
    "tess_control": "hull tesc tessellation_control",
    "tess_eval": "domain tese tess_evaluation tessellation_evaluation",
    "flat": "nointerpolation",
}

_METHODS = {
    **dict.fromkeys(["length", "len", "GetDimensions"], "Size"),
    "Load": "Fetch Read",
    "Store": "Write",
    "SampleLod": "SampleLevel",
    "SampleCmp": "SampleDepthComp",
    "SampleCmpLevelZero": "SampleDepthCompLevelZero",
    "Append": "Emit",
    "RestartStrip": "EndPrimitive",
}

#: How generic arguments start: with a type or a number, where a comparison mostly has a variable.
_TYPE_ARGUMENT = re.compile(
    r" *(?:[A-Z\d]|(?:[fiu]\d\d|bool|u?int|float|half|[iub]?vec\d|mat\d|(?:dyn_)?array|atomic)\w*)"
)

#: Names whose use has another shape.
_REPHRASED = {
    **dict.fromkeys(["texture", "tex2D", "textureSample"], "sample with a method: `albedo.Sample(uv)`"),
    **dict.fromkeys(["textureLod", "tex2Dlod"], "sample with a method: `albedo.SampleLevel(uv, lod)`"),
    **dict.fromkeys(
        ["textureProj", "tex2Dproj"], "divide first, and sample with a method: `albedo.Sample(p.xy / p.z)`"
    ),
    "textureGrad": "sample with a method: `albedo.SampleGrad(uv, dx, dy)`",
    "textureGather": "gather with a method: `albedo.Gather(uv, 0)`",
    "texelFetch": "fetch with a method: `albedo.Fetch(texel, lod)`",
    **dict.fromkeys(["textureSize", "imageSize"], "ask the image: `albedo.Size()`"),
    "imageLoad": "read with a method: `image.Read(texel)`",
    "imageStore": "write with a method: `image.Write(texel, value)`",
    **dict.fromkeys(["image2D", "RWTexture2D"], "a storage image is `texture2D[f32, readwrite, rgba8]`"),
    **dict.fromkeys(["atomicAdd", "InterlockedAdd"], "declare an `atomic[u32]` and call `counter.Add(1)`"),
    **dict.fromkeys(["mod", "fmod"], "write `a % b`, whose result has the sign of `b`"),
    "mul": "write `a * b`",
    "clip": "write `if (x < 0) discard;`",
    "void": "leave the result type out",
    "gl_FragColor": "return the colour from the fragment entry point",
    **dict.fromkeys(["lessThan", "greaterThan", "equal", "notEqual"], "`<`, `>`, `==` and `!=` compare vectors"),
    **{
        foreign: f"give a parameter, result or field of the entry point `[builtin({builtin})]`"
        for builtin, names in _BUILTINS.items()
        for foreign in names.split()
    },
}


def foreign_type(word: str) -> str | None:
    """The SL type for a word that looks like a type in any shading language."""
    if word == "void" or re.fullmatch(r"[iub]?vec[234]|mat[234](x[234])?|[fiu](16|32|64)|sampler[123]D", word):
        return word
    if shaped := re.fullmatch(r"(float|double|half|int|uint|bool)([234])?(?:x([234]))?", word):
        scalar, size, columns = shaped.groups()
        if columns:
            return f"mat{size}" if size == columns else f"mat{columns}x{size}"
        return _VECTORS.get(scalar, f"vec{{}}[{_SCALARS[scalar]}]").format(size) if size else _SCALARS[scalar]
    if shaped := re.fullmatch(r"d(vec[234]|mat[234])|(vec[234])([fiuh])", word):
        scalar = {"f": "f32", "i": "i32", "u": "u32", "h": "f16", None: "f64"}[shaped[3]]
        return f"{shaped[1] or shaped[2]}[{scalar}]"
    return None


def foreign_name(word: str) -> tuple[str, str | None] | None:
    """Help for a name from another language, and the text to replace it with where that is enough."""
    if word in _REPHRASED:
        return _REPHRASED[word], None
    replacement = _RENAMED.get(word) or foreign_type(word)
    return (f"SL spells it `{replacement}`", replacement) if replacement and replacement != word else None


def foreign_word(word: str) -> str | None:
    """SL's word in an attribute for a builtin, a stage or an interpolation of another language."""
    return next((own for own, names in (_BUILTINS | _ATTRIBUTE_WORDS).items() if word in names.split()), None)


def foreign_method(word: str) -> list[str]:
    """The built-in methods that do what one of another language does. A receiver has at most one of them."""
    return _METHODS.get(word, "").split()


def angled_arguments(text: str, opener: int) -> tuple[int, int, str] | None:
    """If the `<` at an offset opens generic arguments: where their name starts, where they end, and SL's spelling."""
    name = re.search(r"[A-Za-z_]\w*$", text[max(opener - 100, 0) : opener])
    inside = re.match(r"<[\w .,<>\[\]]*", text[opener : opener + 200])
    if not name or not inside or not _TYPE_ARGUMENT.match(inside[0], 1):
        return None
    depth = 0
    for length, mark in enumerate(inside[0], 1):
        depth += (mark == "<") - (mark == ">")
        if not depth:
            arguments = inside[0][:length].replace("<", "[").replace(">", "]")
            return opener - len(name[0]), opener + length, name[0] + arguments
    return None
