"""`shc build --watch`."""

import json
import os
import queue
import shutil
import signal
import subprocess
from threading import Thread

from shaderlang.project.builder import build
from tests.support.projects import FLAT, LIT, PROJECT, SHC, TINT, contents, write


def test_watching_reports_each_change_and_survives_errors(project):
    def save(name, text):
        """As editors do, and so in one step."""
        write(project.parent, {"draft": text})
        os.renames(project.parent / "draft", name)

    def flags(line):
        return line["ok"], line["layout_changed"], line["bindings_changed"], len(line["changed_variants"])

    def next_line():
        return json.loads(lines.get(timeout=60))

    save("shc.toml", PROJECT.replace("*.sl", "**/*.sl"))
    lines = queue.Queue()
    command = [*SHC, "build", "--watch", "--diagnostics", "json"]
    # Tests that run in the background ignore SIGINT, and a child would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, inherited)
    with process:
        Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()
        try:
            assert flags(next_line()) == (True, True, True, 13)

            save("notes.txt", "no part of the build")
            save("modules/Colors.sl", TINT.replace("0.25", "0.5"))
            line = next_line()
            assert flags(line) == (True, False, False, 6)
            files = {name for variant in line["changed_variants"] for name in variant["files"]}
            assert files | {"manifest.json"} == set(line["changed"]) and len(files) == len(line["removed"]) == 3

            save("materials/lit.sl", LIT + "fn")
            assert flags(next_line()) == (False, False, False, 0)
            lit = LIT.replace("scale: f32", "first: f32, scale: f32")
            save("materials/lit.sl", lit)
            assert flags(next_line()) == (True, True, False, 12)
            save("materials/lit.sl", lit.replace("binding(0)", "binding(3)"))
            assert flags(next_line()) == (True, False, True, 12)

            save("materials/new/deep/more.sl", FLAT)
            assert [each["source"] for each in next_line()["changed_variants"]] == ["materials/new/deep/more.sl"]
            shutil.rmtree("materials/new")
            assert next_line()["removed_variants"] == [
                {"source": "materials/new/deep/more.sl", "name": "more", "options": {}, "key": 0}
            ]

            shutil.rmtree("modules")
            assert not next_line()["ok"]
            save("modules/Colors.sl", TINT)
            assert next_line()["ok"]

            save("shc.toml", "[build")
            assert not next_line()["ok"]
            save("shc.toml", PROJECT + "options = { Steps = 1 }")
            assert next_line()["variants"] == 5
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
        assert {"unknown-module", "invalid-project"} <= {json.loads(line)["code"] for line in process.stderr}
    build(out="fresh")
    assert contents("out") == contents("fresh")


def test_watching_survives_a_fault_of_the_compiler(project, shc, monkeypatch):
    def turns(builder):
        with monkeypatch.context() as patch:
            patch.setattr("shaderlang.compiler.Driver.emit", None)
            yield
        yield

    monkeypatch.setattr("shaderlang.project.watch.turns", turns)
    printed = shc("build", "--watch")
    assert "a fault of the compiler" in printed.err and "13 variants" in printed.out
