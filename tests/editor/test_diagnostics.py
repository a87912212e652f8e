import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.editor.client import Connection, Editor, edited, text_at

LIBRARY = "[export] fn Twice(x: f32) -> f32 { return x * 2; }\n"
USER = "import Twice from Lib;\n[entry(frag)] fn Main() -> vec4 { return vec4(Twice(1)); }\n"
GUARDED = "option Fast: bool = false;\n[export] fn F() { const if (Fast) Missing(); }\n"


def test_follow_the_typing_with_columns_in_utf16(editor):
    editor.open("[export] fn F() -> f32 { /* 🌈\f\u2028é */ let a = 1.0; return a; }").expect()
    editor.replace("return a", "return b")
    (error,) = editor.expect("unknown-name")
    assert text_at(editor.text("main.sl"), error.range) == "b"
    assert error.severity == lsp.DiagnosticSeverity.Error
    editor.replace("return b", "return 1")
    (warning,) = editor.expect("unused-name")
    assert (warning.severity, list(warning.tags)) == (lsp.DiagnosticSeverity.Warning, [lsp.DiagnosticTag.Unnecessary])


def test_a_byte_order_mark_that_the_client_sends_is_a_column(editor):
    (error,) = editor.open("\ufeff[export] const K = Nope;").expect("unknown-name")
    assert text_at(editor.text("main.sl"), error.range) == "Nope"


def test_lines_may_end_in_crlf(editor):
    (error,) = editor.open("[export] fn F()\r\n{\r\n    G();\r\n}\r\n").expect("unknown-name")
    assert error.range == lsp.Range(lsp.Position(2, 4), lsp.Position(2, 5))


def test_an_unsaved_module_reaches_its_importer_until_it_is_closed(editor):
    editor.write("Lib.sl", LIBRARY)
    editor.open(USER).expect()
    editor.open(LIBRARY.replace("x: f32", "x: f32, _y: f32"), "Lib.sl")
    (error,) = editor.expect("argument-count")
    assert editor.places(each.location for each in error.related_information)[0].startswith(
        "Lib.sl: [export] fn «Twice»"
    )
    editor.close("Lib.sl")
    editor.expect()


def test_an_error_in_a_closed_import_shows_there_and_at_the_import(editor):
    editor.write("Lib.sl", LIBRARY.replace("x * 2", "y"))
    (error,) = editor.open(USER).expect("unknown-name")
    assert text_at(USER, error.range) == "Lib"
    editor.expect("unknown-name", name="Lib.sl")
    editor.write("Lib.sl", LIBRARY)
    change = lsp.FileEvent(editor.uri("Lib.sl"), lsp.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([change]))
    editor.expect()
    editor.expect(name="Lib.sl")
    assert [each.method for each in editor.connection.registrations] == [lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES]


def test_closing_a_file_clears_its_diagnostics(editor):
    editor.open("const A = B;").expect("unused-name", "unknown-name")
    editor.close("main.sl")
    editor.expect()


def test_include_folders_come_from_the_project_and_from_settings(editor):
    editor.write("modules/Lib.sl", LIBRARY)
    editor.open(USER, "src/main.sl").expect("unknown-module", name="src/main.sl")
    editor.configure(include=["modules"])
    editor.expect(name="src/main.sl")
    editor.write("shc.toml", '[build]\ninclude = "modules\n')
    editor.configure()
    editor.expect("invalid-project", name="shc.toml")
    editor.expect("unknown-module", name="src/main.sl")
    editor.write("shc.toml", '[build]\ninclude = ["modules"]\n')
    editor.open(USER, "src/main.sl").expect(name="src/main.sl")
    editor.expect(name="shc.toml")


def test_options_come_from_settings_and_those_of_other_shaders_do_no_harm(editor):
    editor.open(GUARDED).expect()
    editor.configure(options={"Fast": True, "Elsewhere": 3})
    editor.expect("unknown-name")
    editor.configure(options=["not", "a", "table"], include=7)
    editor.expect()


def test_a_client_that_prefers_utf8_gets_utf16_and_may_set_options_at_the_start(tmp_path):
    connection = Connection("neovim@v0.11.0", settings={"options": {"Fast": True}})
    try:
        assert connection.capabilities.position_encoding == "utf-16"
        Editor(connection, tmp_path).open(GUARDED).expect("unknown-name")
    finally:
        connection.close()


def test_a_buffer_that_is_no_file_is_checked(editor):
    editor.open("import Std.Color;\n[export] const A = Color.Nothing;", "untitled:Untitled-1")
    editor.expect("unknown-member", name="untitled:Untitled-1")


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("[export] fn F(v: vec3) -> vec3 { return normalise(v); }", "return normalize(v);"),
        ("[export] fn F(v: float3) -> vec3 { return v; }", "F(v: vec3)"),
        ("[export] fn F() -> f32 { let a = 1.0\n return a; }", "let a = 1.0;\n"),
        ("import Lib;\n[export] const A = Twice(Lib.Twice(1));", "import Lib;\nimport Twice from Lib;\n"),
    ],
)
def test_a_quick_fix_mends_the_error(editor, text, mended):
    editor.write("Lib.sl", LIBRARY)
    (action,) = editor.open(text).ask("codeAction", context=lsp.CodeActionContext([]))
    editor.expect(action.diagnostics[0].code)
    text = edited(text, action.edit.changes[editor.uri("main.sl")])
    assert mended in text
    editor.open(text).expect()


def test_formatting_edits_only_the_lines_that_change(editor):
    text = "const A = 1;\nconst  B=2; // 🌈\nconst C = 3;"
    edits = editor.open(text).ask("formatting", options=lsp.FormattingOptions(2, False))
    assert edited(text, edits) == "const A = 1;\nconst B = 2; // 🌈\nconst C = 3;\n"
    assert min(edit.range.start.line for edit in edits) == 1
    assert editor.open("const  A = ;").ask("formatting", options=lsp.FormattingOptions(4, True)) is None


def command(editor, name, *arguments):
    return editor.connection.request(lsp.WORKSPACE_EXECUTE_COMMAND, lsp.ExecuteCommandParams(name, list(arguments)))


def generated(editor, target):
    return [
        (each["name"], each["text"]) for each in command(editor, "shaderlang.generate", editor.uri("main.sl"), target)
    ]


def test_generated_code_is_that_of_the_buffer(editor):
    assert {"spv-asm", "glsl", "wgsl"} <= set(command(editor, "shaderlang.targets"))
    editor.open("[entry(frag)] fn Main() -> vec4 { return vec4(0.625); }")
    ((name, text),) = generated(editor, "spv-asm")
    assert name == "main.spvasm" and "OpEntryPoint Fragment" in text and "0.625" in text
    editor.replace("0.625", "oops")
    ((name, text),) = generated(editor, "spv-asm")
    assert name == "main.errors.txt" and "cannot find `oops`" in text
    with pytest.raises(JsonRpcException, match="`glsl`"):
        generated(editor, "fortran")


def test_closed_importers_show_what_an_edit_broke(editor):
    editor.write("Lib.sl", LIBRARY)
    editor.write("main.sl", USER)
    editor.write("Middle.sl", "import Lib;\n[export] fn Pass[T: Float](x: T) -> T { return x * Lib.Twice(1); }")
    editor.write("far.sl", "import Pass from Middle;\nconst_assert(Pass(1.0) == 2);")
    editor.open(LIBRARY, "Lib.sl").replace("x * 2", "x * 3", "Lib.sl")
    editor.expect("assertion-failed", name="far.sl")
    editor.replace("x: f32", "x: f32, y: f32", "Lib.sl")
    editor.expect("argument-count")
    editor.close("Lib.sl")
    editor.expect()
