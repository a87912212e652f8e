"""Each reader gives of a pack what a build without one has in its files and tables."""

import hashlib
import json
import re
from pathlib import Path

import pytest

from shaderlang.project.builder import build
from shaderlang.reflect import vulkan
from shaderlang.reflect.pack.reader import SCHEMA, TABLES
from tests.reflect import hosts
from tests.reflect.pack import project
from tests.support import projects

HOSTS = Path(__file__).parent / "hosts"


def test_python_finds_the_code_and_slots_of_the_loose_files(packed, loose):
    module = hosts.load_python((packed / "shaders.py").read_text())
    pack = module.shc_pack_open((packed / "shaders.pak").read_bytes())
    assert list(pack) == ["lit", project.EXOTIC_NAME]
    for shader in project.manifest(loose)["shaders"]:
        for listed in shader["variants"]:
            variant = module.shc_pack_find(pack, shader["name"], listed["key"])
            assert json.loads(variant.options) == listed["options"]
            for point in listed["entry_points"]:
                for target, path in point["files"].items():
                    file = variant.file(point["name"], target)
                    assert file.code == (loose / path).read_bytes()
                    assert hashlib.sha256(file.code).hexdigest().startswith(f"{file.digest:016x}")
            for resource in json.loads((loose / listed["reflection"]).read_text())["resources"]:
                assert variant.bindings.get(resource["name"], (None, None)) == (resource["set"], resource["binding"])
                for key in ("slot", "sampler_slot", "space"):
                    for target in resource.get(key, {}).keys() - {"spv"}:
                        slot = variant.slot(resource["name"], target, key)
                        assert (slot and slot.number) == resource[key][target]
    assert module.lit_variant(pack, Fog=True).slot("grass_albedo", "hlsl", "register_class").text == "t"
    assert module.lit_variant(pack, Steps=3) is None and module.shc_pack_find(pack, "li", module.lit_key()) is None
    assert pack["lit"].interface == module.LIT_INTERFACE


@pytest.mark.parametrize("compiler", ["gcc", "clang++"])
def test_c_makes_the_structures_that_a_header_spells_out(packed, loose, compiler):
    program = f"""
        #include <vulkan/vulkan.h>
        #include "shaders.h"
        #include "{HOSTS}/walk.h"
        #ifdef SHC_PACK_1
        #define LIT(options) shaders_lit_variant(&pack, options, &room)
        #define EXOTIC shaders_sl__variant(&pack, &room)
        #else
        #define LIT(options) shaders_lit_variant(options)
        #define EXOTIC shaders_sl__variant()
        #endif
        int main(void) {{
            out = stdout;
        #ifdef SHC_PACK_1
            static uint32_t bytes[1 << 16];
            static ShcPackRoom room;
            ShcPack pack;
            if (shc_pack_open(&pack, bytes, fread(bytes, 1, sizeof bytes, fopen("{packed}/shaders.pak", "rb"))))
                return 1;
        #endif
            EACH(4) {{
                shaders_lit_Options options = {{i % 2 == 1, i < 2 ? -1 : 2}};
                walk(LIT(options));
            }}
            walk(EXOTIC);
            return 0;
        }}
    """.replace("sl__", "sl_")
    walked = hosts.run_c(packed, program, compiler)
    assert walked == hosts.run_c(loose, program, compiler)
    assert len(set(walked.split("\n\n"))) >= 5
    for part in [
        "divisors",
        "flags",
        "msl.sampler_slot",
        "color_blend",
        "tessellation",
        "vulkan Expand",
        "multisample",
        "push constants 1",
    ]:
        assert part in walked


def test_c_says_why_it_finds_nothing(packed):
    program = f"""
        #include <stdio.h>
        #define SHC_PACK_ROOM 1501
        #include "shaders.h"
        #define SAY(status) printf("%s|", shc_pack_message(status))
        #define FIND(name, key) SAY(shc_pack_find(&pack, name, key, &room) ? SHC_PACK_OK : room.status)
        int main(void) {{
            static uint32_t words[1 << 16];
            char *bytes = (char *)words;
            size_t size = fread(bytes, 1, sizeof words, fopen("{packed}/shaders.pak", "rb"));
            ShcPack pack;
            ShcPackRoom room;
            SAY(shc_pack_open(&pack, bytes, size));
            SAY(shc_pack_open(&pack, NULL, 0));
            SAY(shc_pack_open(&pack, bytes, size - 1));
            SAY(shc_pack_open(&pack, memcpy(bytes + size + 1, bytes, size), size));
            shaders_lit_Options options;
            shaders_lit_Options_init(&options);
            FIND("lid", 0), FIND("lit", 1), FIND("lit", shaders_lit_key(options)), FIND(SHADERS_SL_NAME, 0);
            words[2] = 2;
            SAY(shc_pack_open(&pack, bytes, size));
            return 0;
        }}
    """
    said = hosts.run_c(packed, program).split("|")
    words = ["no error", "not a pack", "damaged", "aligned", "no such shader", "no such variant", "ROOM", "no error"]
    assert [word for word, message in zip([*words, "version"], said) if word not in message] == []


def test_rust_reads_the_records_that_a_module_spells_out(packed, loose, tmp_path):
    program = """
        #![deny(unsafe_code)]
        include!(env!("BINDINGS"));
        fn main() {
            OPEN
            for n in 0..4 {
                let variant = lit_variant(PACK lit_Options { Fog: n % 2 == 1, Steps: [-1, 2][n / 2] }).unwrap();
                println!("{:?} {:?} {:?}", variant.resources, variant.entry_points, variant.sets);
                println!("{:?}", variant.file("frag", "msl").unwrap().codeUNWRAP);
                println!("{} {:?}", variant.push_constant_size, variant.slot("grass_albedo", "msl", "sampler_slot"));
            }
            println!("{:?} {}", FRAME_SET_LAYOUT, lit_Layer::default().tint[0]);
        }
    """
    opening = f"""
        let pack = shc_pack_open(include_bytes!("{packed}/shaders.pak")).unwrap();
        assert!(shc_pack_has_interface(&pack, LIT_NAME, LIT_INTERFACE) && !shc_pack_has_interface(&pack, LIT_NAME, 0));
        assert!(sl_variant(&pack).is_some() && shc_pack_find(&pack, "lit", 1).is_none());
    """
    with_pack = program.replace("PACK", "&pack,").replace("UNWRAP", "").replace("OPEN", opening)
    without = program.replace("PACK", "").replace("UNWRAP", ".unwrap()").replace("OPEN", "")
    printed = hosts.run_rust(tmp_path, with_pack, (packed / "shaders.rs").read_text())
    assert printed == hosts.run_rust(tmp_path, without, (loose / "shaders.rs").read_text())
    for part in [
        'kind: "push_constant"',
        'format: "unorm8x4", vulkan_format: 37',
        "depth_bias_slope: -2.0",
        "dynamic: 1",
    ]:
        assert part in printed


@pytest.mark.parametrize("age", ["first", "latest"])
def test_the_rust_reader_needs_no_std(packed, age, tmp_path):
    release = int(hosts.run("rustc", "--version").split(".")[1])
    edition = 2015 if age == "first" else 2024 if release >= 85 else 2021
    library = f'#![no_std] pub mod shaders {{ include!("{packed}/shaders.rs"); }}'
    flags = [f"--edition={edition}", "-Dwarnings", "--crate-type=lib", "--emit=metadata", "--out-dir", tmp_path]
    hosts.run("rustc", *flags, "-", input=library)


def test_the_numbers_are_those_of_vulkans_header(tmp_path):
    enumerations = [each for each in vars(vulkan).values() if isinstance(each, vulkan.Enumeration)]
    checks = [f'_Static_assert({each.symbol(n)} == {n}, "");' for each in enumerations for n in each.numbers.values()]
    assert len(checks) > 140
    hosts.run_c(tmp_path, "\n".join(["#include <vulkan/vulkan.h>", *checks, "int main(void) { return 0; }"]))


def test_a_pack_is_the_same_wherever_and_however_it_is_built(packed, tmp_path):
    projects.write(tmp_path, {**project.FILES, "shc.toml": (packed.parent / "shc.toml").read_text()})
    environment = projects.environment(PYTHONHASHSEED="7")
    projects.run(*projects.SHC, "build", "--no-cache", "-o", "other", cwd=tmp_path, env=environment)
    for name in ["shaders.pak", "shaders.h", "shaders.rs", "shaders.py"]:
        assert (tmp_path / "other" / name).read_bytes() == (packed / name).read_bytes()


def test_the_manual_gives_the_tables_of_the_format():
    page = (hosts.ROOT / "docs/pack.md").read_text(encoding="utf-8").partition("| Table | Fields |")[2]
    rows = re.findall(r"^\| `(\w+)` \| (`.*`) \|$", page, re.M)[: len(SCHEMA)]
    assert [(name, text.replace("`", "").split()) for name, text in rows] == [(n, t.split()) for n, t in TABLES.items()]


def test_the_example_of_the_manual(tmp_path):
    build(hosts.ROOT / "samples/game/sprites/vulkan.toml", out=tmp_path)
    [example] = re.findall(r"^```c\n(.*?)^```$", (hosts.ROOT / "docs/pack.md").read_text(encoding="utf-8"), re.M | re.S)
    program = f"""{example}
        #include <stdio.h>
        int main(void) {{
            static uint32_t bytes[1 << 16];
            static ShcPackRoom room;
            size_t size = fread(bytes, 1, sizeof bytes, fopen("{tmp_path}/shaders.pak", "rb"));
            return !printf("%x", *(const uint32_t *)additive_fragment(bytes, size, &room)->code);
        }}
    """
    assert hosts.run_c(tmp_path, program) == "7230203"


@pytest.mark.parametrize("settings", ["", project.PACKED])
def test_the_rust_module_suits_the_first_edition_and_leaves_users_their_names(settings, tmp_path):
    source = """
        struct ShcResource { a: f32 }  struct ShcDescriptor { inner: ShcResource }
        [sealed] external Frame { frame: uniform[ShcDescriptor] }
        [entry(frag)] fn Main() {}
    """
    out = project.built(tmp_path, settings, '[[shader]]\nsource = "a.sl"', {"a.sl": source}, ["rust"])
    assert "pub inner: ShcResource," in (out / "shaders.rs").read_text()
    hosts.run("rustc", "--edition=2015", "--crate-type=lib", "--emit=metadata", "--out-dir", out, out / "shaders.rs")
