"""A guess among the language's own words keeps the meaning, or is not made."""

import pytest

from shaderlang.check.predeclared import PREDECLARED
from shaderlang.diagnostics.wording import misspelt
from shaderlang.ir.attributes import ATTRIBUTES
from shaderlang.ir.stages import STAGE_WORDS

#: Words of other languages for things that SL does not have.
OTHER_THINGS = """
subgroupPartitionNV subgroupRotate subgroupInclusiveSub subgroupMemoryBarrier subgroupQuadAll textureProj textureOffset
textureQueryLod texture2DLod samplerBuffer sampler2DRect memoryBarrier log10 exp10 cbrt rcp sinc sincos isfinite
isnormal min3 max3 i128 u128 i4 f8 vec5 i64vec2 mat5 countLeadingZeros countTrailingZeros pack4xU8 pack4xI8 packUint2x32
dot4U8Packed rgba64f rgb32f main amplification column_major volatile align size
""".split()


@pytest.mark.parametrize("word", OTHER_THINGS)
def test_another_thing_gets_no_guess(word):
    assert misspelt(word, [*PREDECLARED, *STAGE_WORDS, *ATTRIBUTES]) is None


@pytest.mark.parametrize(
    ("word", "meant"),
    [("lenght", "length"), ("dott", "dot"), ("Normalize", "normalize"), ("sampler2d", "sampler2D"),
     ("packHalf2x16", "pack_half2x16"), ("workgroup_barier", "workgroup_barrier"), ("fwidthFine", "fwidthfine"),
     ("smooth_step", "smoothstep"), ("sampler2DMS", "sampler2D_ms"), ("cso", "cos")],
)  # fmt: skip
def test_a_slip_gets_its_word(word, meant):
    assert misspelt(word, PREDECLARED) == meant
