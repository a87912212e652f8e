"""Builds on processes, threads and a cluster."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from pathlib import Path
from types import SimpleNamespace

import distributed
import pytest

from shaderlang import CompileError
from shaderlang.project import cluster, workers
from shaderlang.project.builder import build
from tests.support.projects import ROOT, SHC, TINT, assert_whole, contents, edit, run, with_switches, write


@pytest.fixture
def expected(project):
    """The files of a project that takes several workers, with every way of finding a module."""
    os.unlink("modules/Colors.sl")
    many = with_switches(6) + "import Std.Math;\n[export] const Turn = Math.Pi;"
    write(project, {"modules/deep/tints.sl": "module Colors;" + TINT, "materials/many.sl": many})
    os.symlink("deep/tints.sl", "modules/same.sl")
    assert build(out="expected", cache=False).variants == 141
    return contents("expected")


def test_processes_make_the_same_bytes(expected):
    edit("shc.toml", "[build]", '[build]\ntargets = ["spv", "wgsl"]')
    build(out="expected", cache=False)
    expected = contents("expected")
    run(*SHC, "build", "-j3")
    assert contents("out") == expected


def test_processes_start_only_where_they_pay(project, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(workers, "_processes", lambda count: started.append(count) or ThreadPoolExecutor(1))
    build(ROOT / "benchmarks/uber", out=tmp_path / "uber", cache=False, jobs=2)
    build(jobs=64)
    assert not started
    write(project, {f"materials/many{number}.sl": with_switches(5) for number in range(4)})
    build(jobs=64)
    assert started == [4]


def test_windows_gets_no_more_processes_than_it_allows(monkeypatch):
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", lambda count, *_: nullcontext(count))
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    with workers._processes(64) as count:
        assert count == 61


def test_workers_never_look_at_the_project(expected, project):
    class Elsewhere(ThreadPoolExecutor):
        submitted = 0

        def submit(self, *arguments):
            if not self.submitted:
                for name in ("materials", "modules"):
                    os.rename(name, f"{name}.hidden")
            self.submitted += 1
            return super().submit(*arguments)

    progress = []
    with Elsewhere(2) as pool:
        build(executor=pool, jobs=3, progress=lambda *each: progress.append(each))
    assert pool.submitted > 1 and contents("out") == expected
    assert progress == sorted(progress) and (progress[0], progress[-1]) == ((0, 141), (141, 141))


def test_errors_are_the_same_from_workers(expected):
    edit("materials/many.sl", "return Tint()", "const if (S0 && !S5) { missing(); } return Tint()")
    texts = []
    with ThreadPoolExecutor(2) as pool:
        for keywords in ({}, {"executor": pool, "jobs": 3}):
            with pytest.raises(CompileError, match="32 of 128 variants, with `S0=true` and `S5=false`") as caught:
                build(cache=False, **keywords)
            texts.append(str(caught.value))
    assert texts[0] == texts[1]


def test_the_work_of_a_killed_process_is_done_all_the_same(expected, monkeypatch):
    killed = []

    def kill_once_started(futures):
        killed.append(multiprocessing.active_children()[0])
        killed[0].kill()
        yield from list(futures)

    monkeypatch.setattr(workers, "_WORTH_PROCESSES", 1)
    monkeypatch.setattr("concurrent.futures.as_completed", kill_once_started)
    build(jobs=2)
    assert killed[0].exitcode == -signal.SIGKILL and contents("out") == expected


def test_a_killed_build_leaves_no_worker_and_no_lock(project):
    write(project, {"materials/many.sl": with_switches(12)})
    process = subprocess.Popen([*SHC, "build", "-j2"], stdout=subprocess.PIPE)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    until(lambda: len(children.read_text().split()) == 2)
    process.kill()
    process.communicate(timeout=30)  # The pipe ends only once the workers have.
    os.unlink("materials/many.sl")
    assert build().variants == 13


def test_a_script_without_a_main_guard_does_not_hang(project):
    script = """if True:
        import concurrent.futures, multiprocessing
        from shaderlang.project.builder import build
        build(executor=concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))
    """
    write(project, {"script.py": script})
    assert "must do so under `if __name__" in run(sys.executable, "script.py").stderr
    assert_whole("out")


def test_a_worker_with_another_compiler_is_refused(project, monkeypatch):
    monkeypatch.setattr(workers, "compiler_digest", lambda: "another")
    with ThreadPoolExecutor(1) as pool, pytest.raises(OSError, match="another version of shaderlang"):
        build(executor=pool)


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def test_a_dask_cluster_that_loses_its_workers(expected, tmp_path, shc, monkeypatch):
    elsewhere = tmp_path / "elsewhere"
    # The first worker to be given a job kills itself in the middle of it.
    preload = """if True:
        import os, signal
        from shaderlang.project import jobs
        def run_task(*arguments, real=jobs.run_task):
            try:
                os.close(os.open("killed", os.O_CREAT | os.O_EXCL))
            except FileExistsError:
                return real(*arguments)
            os.kill(os.getpid(), signal.SIGKILL)
        jobs.run_task = run_task
    """
    write(elsewhere, {"die_once.py": preload})
    with ExitStack() as stack:

        def start(role, *flags):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *local, *flags]
            process = stack.enter_context(subprocess.Popen(command, cwd=elsewhere))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = elsewhere / "scheduler.json"
        address = json.loads(until(lambda: file.exists() and file.read_text().endswith("}") and file.read_text()))[
            "address"
        ]
        flags = [address, "--no-nanny", "--nthreads", "1", "--preload", "die_once.py", "--local-directory", "."]
        both = [start("worker", *flags) for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)

            assert shc("build", "--scheduler", address).err == ""
            assert contents("out") == expected
            assert sorted((each.poll() for each in both), key=bool) == [None, -signal.SIGKILL]
            build(executor=client.get_executor(), out="own client")
            assert contents("own client") == expected

        with cluster.connected(address) as executor, pytest.raises(OSError, match="RecursionError on a worker"):
            executor.submit(eval, "(lambda f: f(f))(lambda f: f(f))").result(30)
        for each in both:
            each.kill()
        monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 2)
        assert "it has no workers" in shc("build", "--no-cache", "--scheduler", address, status=2).err

        with distributed.Client(address, set_as_default=False) as client:
            command = [*SHC, "build", "--no-cache", "--scheduler", address]
            waiting = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
            until(lambda: client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        scheduler.kill()
        lost = f"shc: error: the connection to the Dask scheduler at `{address}` was lost\n"
        assert (waiting.communicate(timeout=100)[1], waiting.returncode) == (lost, 2)
    assert "cannot reach a Dask scheduler" in shc("build", "--scheduler", address, status=2).err
