"""Host code compiles cleanly whatever the shaders name things, and leads to the right variant."""

import itertools
import re

import numpy as np
import pytest

from shaderlang.reflect.bindings import File, Shader, Variant, generate
from shaderlang.reflect.languages import LANGUAGES
from shaderlang.reflect.model import Reflector
from shaderlang.targets import Naming, Slot
from tests.reflect import hosts

AWKWARD_FIELDS = """
    class class_ int type Self crate self_ _ __ __x _X _pad0 _pad1 NULL EOF linux near errno uint32_t size_t INT_MAX
    VK_TRUE SHC_ASSERT M_PI M_PI_ all_Names ALL_AWKWARD_NAMES_SET value lambda None async
""".split()
AWKWARD = f"""
    /// */ #error /* ??/
    /// ends in a backslash \\
    /// \"\"\" ''' \u202e \u2028 \x0c \x01 é
    ///     panic!();
    /// ```
    struct Names {{ {", ".join(f"{name}: i32 = {n + 1}" for n, name in enumerate(AWKWARD_FIELDS))} }}
    enum value {{ None, mro, name, _hidden_, __, Self, type, fooBar, foo_bar, FOO_BAR, Same = 0, Big = 4294967295 }}
    struct Default {{ kind: value = value.Big, stray: value = value(77), least: i32 = i32.Min, zero: f32 = -0.0 }}
    struct Option {{ x: vec3 = vec3(f32.NaN, -f32.Infinity, 1e-40), y: f64 = 1e300, z: u32 = u32.Max }}
    struct np {{ x: f32 = 1 }}  struct core {{ x: f32 }}  struct range {{ many: array[array[np, 2], 3] }}
    struct variant {{ x: f32 }}  struct Names_init {{ x: f32 }}  struct ShcFile {{ x: f32 }}  struct i0 {{ x: f32 }}
    struct Pair[T] {{ first: T, second: T }}
    struct Empty {{}}
    [layout(std430)] struct Small {{ x: f32 = 3 }}
    struct Wide {{ n: i32, many: array[array[np, 40], 40] }}
    struct All {{
        a: Default, b: Option, c: np, d: core, e: range, f: variant, g: Names_init, h: ShcFile, i: i0,
        j: Pair[Pair[vec3]], k: Empty, l: array[Empty, 3], m: array[Small, 2], n: array[mat2x3, 2],
        o: array[array[np, 40], 40] = Wide(n: 0).many,
    }}
    external {{
        names: storage[Names], fooBar: uniform[All], foo_bar: storage[All], nothing: uniform[Empty],
        [binding(4294967295)] last: storage[dyn_array[array[vec3, 2]]],
    }}
"""


@pytest.fixture(scope="module")
def everything():
    shaders = [Shader("awkward", [Variant({}, hosts.reflect(AWKWARD))])]
    for name, (_, program) in hosts.corpus().items():
        shaders.append(Shader(name, [Variant({}, Reflector().data(program, program.entry_points, {}))]))
    shaders += [Shader(name, shaders[-1].variants) for name in ["2d */", "2d", "", "é", "_", "int"]]
    return lambda language: generate(language, "all", shaders)


@pytest.mark.parametrize("compiler", hosts.COMPILERS)
def test_c_is_clean(everything, compiler, tmp_path):
    (tmp_path / "all.h").write_text(everything("c"), encoding="utf-8")
    (tmp_path / "vk.h").write_text(hosts.bindings("c", AWKWARD, "3 (vk)"), encoding="utf-8")
    program = f"""
        #include <errno.h>
        #include <limits.h>
        #include <stdio.h>
        #include "vk.h"
        #include <vulkan/vulkan.h>
        #include "all.h"
        #include "all.h"
        int main(void) {{
            all_Names names;
            int32_t numbers[{len(AWKWARD_FIELDS)}];
            all_Names_init(&names);
            memcpy(numbers, &names, sizeof names);
            static all_All_std140 all;
            all_All_std140_init(&all);
            printf("%d %d %d ", names.class_, names._pad1, numbers[{len(AWKWARD_FIELDS) - 1}]);
            printf("%u %u ", all.a.kind, all.a.stray);
            printf("%d %g %g %g ", all.a.least, all.a.zero, all.b.x[1], all.b.y);
            printf("%g %g %g", all.e.many[2][1].x, all.m[1].value.x, all.o[39][39].x);
            return 0;
        }}
    """
    expected = f"2 13 {len(AWKWARD_FIELDS)} 4294967295 77 -2147483648 -0 -inf 1e+300 1 3 1"
    assert hosts.run_c(tmp_path, program, compiler) == expected


def test_a_header_of_the_first_release_goes_after_one_of_today(tmp_path):
    (tmp_path / "new.h").write_text(hosts.bindings("c", "[entry(frag)] fn Main() -> f32 { return 1; }", "new"))
    old, new = f'#include "{hosts.ROOT}/tests/project/earlier_release/out/shaders.h"', '#include "new.h"'
    program = """
        #include <stdio.h>
        #include <vulkan/vulkan.h>
        #pragma GCC diagnostic ignored "-Wmissing-field-initializers"
        %s
        %s
        int main(void) {
            fputs(shc_file(shaders_flat_variant(), "frag", "spv")->path, stdout);
            return shc_entry_point(shaders_flat_variant(), "frag") || !shc_entry_point(new_variant(), "frag");
        }
    """
    assert hosts.run_c(tmp_path, program % (new, old)) == "flat/934f09e383613b8a.frag.spv"
    with pytest.raises(AssertionError, match="make it again, or include it after this one"):
        hosts.run_c(tmp_path, program % (old, new))


def test_rust_is_clean(everything, tmp_path):
    program = """
        #![deny(unsafe_code)]
        mod all { include!(env!("BINDINGS")); }
        fn main() {
            let (names, all) = (all::Names::default(), all::All_std140::default());
            print!("{} {} {} {:?} ", names.class_, names.type_, all.a.kind == all::value_::Big, all.a.zero);
            print!("{} {} {} {}", all.b.x[1], all.e.many[2][1].x, all.m[1].value.x, all.o[39][39].x);
        }
    """
    module = everything("rust")
    assert hosts.run_rust(tmp_path, program, module) == "2 4 true -0.0 -inf 1 3 1"
    assert not re.search(r"/// *(```|    )", module), "rustdoc would run this"


def test_python_loads(everything):
    module = hosts.load_python(everything("python"))
    assert module.Names.names == tuple(AWKWARD_FIELDS)
    assert module.Names_default().tolist() == tuple(range(1, len(AWKWARD_FIELDS) + 1))
    assert len(module.value_.__members__) == 12
    both = module.All_std140_default(2)
    assert both["o"]["x"].shape == (2, 40, 40)
    assert (both["o"]["x"] == 1).all() and (both["m"]["value"]["x"] == 3).all() and (both["e"]["many"]["x"] == 1).all()
    assert np.isnan(both["b"]["x"][1, 0]) and both["a"]["kind"][1] == module.value_.Big


LIT = """
    enum Curve { Aces, Reinhard = 5 }
    option Coat: bool = true;
    [values(1, 4)] option class: i32 = 4;
    option Tonemap: Curve = Curve.Reinhard;
    option Tint: vec2 = vec2(0.5, -1);
    option Scale: f32 = 0.1;
    struct Camera { eye: vec3 }
    struct Material { [cond(Coat)] coat: f32, rough: f32 }
    [cond(class > 1)] external { shadow: depth_sampler2D }
    external { material: uniform[Material], [set(1)] camera: uniform[Camera] }
    [entry(frag)] fn Main() -> vec4 { return vec4(material.rough); }
"""
SKY = """
    struct Camera { eye: vec3 }
    struct Material { haze: vec4 }
    external { material: uniform[Material], [set(1)] camera: uniform[Camera] }
    [entry(frag)] fn Main() -> vec4 { return material.haze; }
"""
ODD_PATH = 'lit/"a\\n??/é.glsl'
TEXT = b'"\\ \xff\n' * 1000


@pytest.fixture(scope="module")
def built():
    variants = []
    choices = itertools.product([False, True], [1, 4], ["Aces", "Reinhard"], ["0.5,-1", "0,0"], [0.1])
    for number, values in enumerate(list(choices)[1:], 1):
        options = dict(zip(["Coat", "class", "Tonemap", "Tint", "Scale"], values))
        reflection = hosts.reflect(LIT, **{name: str(value) for name, value in options.items()})
        files = {"spv": File(f"lit/{number}.spv", number.to_bytes(8, "little")), "glsl": File(ODD_PATH, TEXT)}
        variants.append(Variant(options, reflection, [files]))
    sky = Variant({}, hosts.reflect(SKY), [{"spv": File("sky/0.spv")}])
    return lambda language: generate(language, "shaders", [Shader("lit", variants), Shader("sky", [sky])])


FOUND = f"lit/14.spv 14 8 1|lit/3.spv 0|{ODD_PATH} 5000 255|sky/0.spv|none|8 4 16 1 0"


@pytest.mark.parametrize("compiler", ["gcc", "clang++"])
def test_c_finds_variants(built, compiler, tmp_path):
    (tmp_path / "shaders.h").write_text(built("c"))
    program = """
        #include <stdio.h>
        #include "shaders.h"
        int main(void) {
            shaders_lit_Options options;
            shaders_lit_Options_init(&options);
            const ShcVariant *lit = shaders_lit_variant(options);
            const ShcFile *file = shc_file(lit, "Main", "spv");
            printf("%s %u %zu %u|", file->path, *(const uint32_t *)file->code, file->size,
                   shc_binding(lit, "material")->binding);
            options.Coat = false, options.class_ = 1, options.Tint = SHADERS_LIT_TINT_0_0;
            lit = shaders_lit_variant(options);
            printf("%s %u|", shc_file(lit, "frag", "spv")->path, shc_binding(lit, "material")->binding);
            file = shc_file(lit, "frag", "glsl");
            printf("%s %zu %d|", file->path, strlen((const char *)file->code), ((const uint8_t *)file->code)[3]);
            printf("%s|", shaders_sky_variant()->files[0].path);
            options.Tonemap = SHADERS_CURVE_ACES, options.Tint = SHADERS_LIT_TINT_0_5_MINUS1;
            if (!shaders_lit_variant(options) && !shc_file(lit, "vert", "spv") && !shc_binding(lit, "shadow")
                && !shaders_sky_variant()->files[0].code && SHADERS_LIT_VARIANT_COUNT == 15)
                printf("none|");
            printf("%zu %zu %zu %u %u", offsetof(shaders_lit_Material_Coat, rough) + 4,
                   offsetof(shaders_lit_Material_NoCoat, rough) + 4, sizeof(shaders_Camera),
                   SHADERS_LIT_MATERIAL_BINDING_CLASS_4, SHADERS_LIT_MATERIAL_BINDING_CLASS_1);
            return sizeof(shaders_sky_Material) - 16;
        }
    """
    assert hosts.run_c(tmp_path, program, compiler) == FOUND


def test_rust_finds_variants(built, tmp_path):
    program = """
        include!(env!("BINDINGS"));
        fn main() {
            let lit = lit_variant(lit_Options::default()).unwrap();
            let file = lit.file("Main", "spv").unwrap();
            let code = file.code.unwrap();
            assert_eq!(code.as_ptr() as usize % 4, 0);
            print!("{} {} {} {}|", file.path, code[0], code.len(), lit.bindings[1].binding);
            let options = lit_Options { Coat: false, class: 1, Tint: lit_Tint::sl_0_0, ..Default::default() };
            let lit = lit_variant(options).unwrap();
            print!("{} {}|", lit.files[0].path, lit.bindings[0].binding);
            let file = lit.file("frag", "glsl").unwrap();
            print!("{} {} {}|", file.path, file.code.unwrap().len(), file.code.unwrap()[3]);
            print!("{}|", sky_variant().files[0].path);
            assert!(lit_variant(lit_Options { Scale: 0.2, ..options }).is_none());
        }
    """
    assert hosts.run_rust(tmp_path, program, built("rust")) == FOUND.partition("none")[0]


def test_python_finds_variants(built):
    module = hosts.load_python(built("python"))
    assert module.lit_variant().file("Main", "spv")[-2:] == ("lit/14.spv", bytes([14, *[0] * 7]))
    lit = module.lit_variant(Coat=False, class_=1, Tonemap=module.Curve.Reinhard, Tint=module.lit_Tint.sl_0_0)
    assert (lit.files[0].path, lit.bindings) == ("lit/3.spv", {"material": (0, 0), "camera": (1, 0)})
    assert lit.file("frag", "glsl")[-2:] == (ODD_PATH, TEXT)
    assert module.lit_variant(class_=2) is None
    assert module.sky_variant().files[0].code is None
    assert module.lit_Material_Coat.names == ("coat", "rough")


def test_each_language_finds_a_variant_by_a_64_bit_option(tmp_path):
    least, odd = -(2**63), 2**53 + 1
    source = "option Seed: i64 = i64.Min;  [entry(comp), workgroup(1)] fn Main() {}"
    variants = [
        Variant({"Seed": seed}, hosts.reflect(source, Seed=str(seed)), [{"spv": File(str(number))}])
        for number, seed in enumerate([7, least, odd - 1, odd])
    ]
    code = {language: generate(language, "a", [Shader("a", variants)]) for language in LANGUAGES}
    module = hosts.load_python(code["python"])
    assert module.variant().files[0].path + module.variant(Seed=odd).files[0].path == "13"
    c = f"""{code["c"]}
        #include <stdio.h>
        int main(void) {{
            a_Options usual, other = {{{odd}}};
            a_Options_init(&usual);
            return !printf("%s%s", a_variant(usual)->files->path, a_variant(other)->files->path);
        }}
    """
    assert hosts.run_c(tmp_path, c) == "13"
    rust = f"""
        include!(env!("BINDINGS"));
        fn main() {{
            for each in [Options::default(), Options {{ Seed: {odd} }}] {{
                print!("{{}}", variant(each).unwrap().files[0].path);
            }}
        }}
    """
    assert hosts.run_rust(tmp_path, rust, code["rust"]) == "13"


def test_a_text_target_has_constants_of_its_own():
    program = hosts.link("external { [set(1), binding(2)] map: sampler2D }")
    [variable] = program.resources
    more = {"sampler_name": "map_sampler", "sampler_slot": 4}
    namings = {"spv": Naming({}, {variable: Slot("map", 2)}), "msl": Naming({}, {variable: Slot("map", 3, more)})}
    text = generate("python", "a", [Shader("a", [Variant({}, Reflector().data(program, [], namings))])])
    constants = {name: value for name, value in vars(hosts.load_python(text)).items() if name.startswith("MAP")}
    assert constants == {"MAP_SET": 1, "MAP_BINDING": 2, "MAP_MSL_SLOT": 3, "MAP_MSL_SAMPLER_SLOT": 4}
