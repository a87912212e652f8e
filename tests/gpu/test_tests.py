from pathlib import Path

from shaderlang.cli import main


def test_the_standard_library_passes(capsys):
    assert main(["test", "--gpu", str(Path(__file__).parents[2] / "stdlib")]) == 0
    out = capsys.readouterr().out
    assert out.startswith("device: ") and out.count(" PASSED") > 60


def test_what_a_device_cannot_run_fails_alone(folder, capsys):
    (folder / "a.sl").write_text("""
        fn Same[T](x: T) -> T { return x; }
        [test] fn Wide() { assert_eq(Same(f64(1)), 1); }
        [test] fn Stray() { assert_eq(Same(vec2(1))[Same(2)], 1); }
        [test] fn Drawn() { if (Same(false)) discard; }
        [test] fn Alone() { debug_print("sum {}", subgroup_add(Same(2))); assert_eq(subgroup_add(Same(2)), 2); }
    """)
    assert main(["test", "--gpu", "a.sl"]) == 1
    out = capsys.readouterr().out
    assert "a.sl::Alone PASSED\n    sum 2\n" in out and "3 failed, 1 passed" in out
    assert "no `f64`" in out and "index 2 is out of range" in out and "`discard` needs a draw" in out
