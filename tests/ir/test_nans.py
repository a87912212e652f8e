"""Constant NaNs keep their bits, in the evaluator and in what is printed."""

import pytest

import shaderlang
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.types import F16, F32, F64


def nans(scalar):
    width = arithmetic.FRACTION_BITS[scalar.bits]
    exponent = scalar.mask >> width + 1 << width
    payloads = [1 << bit for bit in range(width)] + [(1 << width) - 1]
    return [sign << scalar.bits - 1 | exponent | payload for sign in (0, 1) for payload in payloads]


@pytest.mark.parametrize("scalar", [F16, F32, F64], ids=str)
def test_bits_survive_the_way_through_a_float(scalar):
    for bits in nans(scalar):
        content = bits.to_bytes(scalar.bits // 8, "little")
        (number,) = arithmetic.from_bytes(scalar, content)
        assert arithmetic.to_bytes(scalar, [arithmetic.narrow(scalar, number)]) == content


def test_a_conversion_gives_a_quiet_nan_though_the_payload_is_cut_off():
    (number,) = arithmetic.from_bytes(F32, (0xFF800001).to_bytes(4, "little"))
    assert arithmetic.bits_of(F16, arithmetic.convert(F16, number)) == 0xFE00
    assert arithmetic.bits_of(F16, arithmetic.narrow(F16, number)) == 0xFE00


@pytest.mark.parametrize(("target", "spelling"), [("hlsl", "uint16_t(0x7C01u)"), ("msl", "as_type<half2>(0x7C01u)")])
def test_a_signalling_half_is_printed_by_its_bits(target, spelling):
    source = """
    external { res: storage[f16] }
    [entry(comp), workgroup(1)] fn Main() { res = bitcast[vec2[f16]](0x7C01u).x; }
    """
    assert spelling in shaderlang.compile_source(source, target=target).code
