"""Advice that depends on more than the program's own files, and the wording of errors about options."""

import re

import pytest

from shaderlang import Compiler


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Skin", "add `import Skin from Engine.Bones;`"),
        ("Bones", "add `import Engine.Bones;`"),
        ("Fog", "add `import Fog from Weather.Air;`"),
        ("LinearToSrgb", "add `import LinearToSrgb from Std.Color;`"),
        ("Skn", None),
    ],
)
def test_the_import_of_an_unknown_name_is_offered(tmp_path, name, advice):
    library, main = tmp_path / "library", tmp_path / "main.sl"
    (library / "Engine").mkdir(parents=True)
    (library / "Engine" / "Bones.sl").write_text("[export] struct Skin { } struct Skn { }")
    (library / "air.sl").write_text("module Weather.Air;\n[export] external { Fog: uniform[f32] }")
    main.write_text(f"[export] fn F() {{ {name}(); }}")
    (error,) = Compiler(include=[library]).check(main)
    assert error.help == advice


@pytest.mark.parametrize("value", ["Brick", "Moss", "Material", "Lib", "F", "1", "Lib.Material", ""])
@pytest.mark.parametrize("own", ["", "option Mat: u32 = 1;"])
def test_no_error_about_a_type_option_holds_a_python_object(tmp_path, value, own):
    (tmp_path / "Lib.sl").write_text("[export] interface Material { fn F(); }\noption Mat: Material;")
    main = tmp_path / "main.sl"
    main.write_text(
        f"import Lib; struct Brick {{ }} struct Moss {{ }} impl Lib.Material for Moss {{ }} fn F() {{ }} {own}"
    )
    errors = [str(each) for each in Compiler().check(main, options={"Mat": value}) if each.severity == "error"]
    assert errors and not any(re.search(r" at 0x|<class|<shaderlang", each) for each in errors)
