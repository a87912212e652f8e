"""The time of each build to compile the material, against its peers."""

import itertools
import shutil
import statistics
import subprocess
from functools import partial
from pathlib import Path

import shaderlang
from benchmarks import table
from benchmarks.builds import RELEASE, release
from benchmarks.peers import TWIN, Libshaderc, nzslc_command
from benchmarks.processes import ENVIRONMENT, UBER, Cost, cost, in_turns

SHADER = UBER / "sl" / "uber.sl"
TEXT_TARGETS = ["glsl", "glsl-es", "hlsl", "msl", "wgsl"]
_THROUGH_API = Path(__file__).with_name("through_api.py")


def heading(run):
    table.heading("", "Against", *run.builds, "Goal")


def _row(run, what, peer, figures, goals=()):
    """`figures` gives our seconds and the peer's for a build. There is a goal for each build."""
    cells = [table.time_ratio(*figures(build)) for build in run.builds.values()]
    table.row(what, peer, *cells, ", ".join(map(str, goals[: len(cells)])))


def _all_variants(build, target, folder):
    """With no cache, and into an empty folder."""
    project = folder / "shc.toml"
    project.write_text((UBER / "shc.toml").read_text().replace("[build]", f'[build]\ntargets = ["{target}"]'))
    spent = cost([build.shc, "build", project, "-j", "1", "--no-cache", "-o", folder / "out"], folder)
    shutil.rmtree(folder / "out")
    return spent


def _variant_contenders(run, targets, folder):
    shutil.copytree(UBER / "sl", folder / "sl")
    peer, options = Libshaderc(folder), list(shaderlang.Compiler().variants(SHADER))
    return {"libshaderc": lambda: Cost(sum(each.seconds for each in peer.compile(options)))} | {
        (build, target): partial(_all_variants, build, target, folder)
        for target, build in itertools.product(targets, run.builds.values())
    }


def variants(run, folder):
    contenders = _variant_contenders(run, ["spv"], folder)
    for build in run.builds.values():
        contenders[build, "api"] = partial(cost, [build.python, "-I", _THROUGH_API, "variants", SHADER], folder)
    seconds = _seconds(contenders, run.rounds or 5)
    _row(
        run,
        "256 variants to SPIR-V",
        "libshaderc",
        lambda build: (seconds[build, "spv"], seconds["libshaderc"]),
        (0.25, 0.14),
    )
    _row(
        run,
        "The same through `Compiler`",
        "`shc build`",
        lambda build: (seconds[build, "api"], seconds[build, "spv"]),
        (1.2, 1.2),
    )


def text(run, folder):
    seconds = _seconds(_variant_contenders(run, TEXT_TARGETS, folder), run.rounds or 2)

    def slowest(targets, build):
        return max(seconds[build, target] for target in targets), seconds["libshaderc"]

    _row(run, "256 variants to the slowest text target", "libshaderc", partial(slowest, TEXT_TARGETS), (1.5, 0.75))
    for target in TEXT_TARGETS:
        _row(run, f"256 variants to `{target}`", "libshaderc", partial(slowest, [target]))


def cold(run, folder):
    # Away from the project file, which `shc compile` would read too.
    source = shutil.copytree(UBER / "sl", folder / "sl") / "uber.sl"
    peers = {"`glslc -O`": ["glslc", "-O", "-c", *TWIN], "`glslc`": ["glslc", "-c", *TWIN]}
    if run.nzslc:
        peers["`nzslc`"] = nzslc_command(run.nzslc, folder)
    earlier = release()
    commands = peers | {
        (build, target): [build.shc, "compile", source, "-t", target]
        for target, build in itertools.product(["spv", "wgsl"], [earlier, *run.builds.values()])
    }
    seconds = _seconds({key: partial(cost, command, folder) for key, command in commands.items()}, run.rounds or 21)

    def against(target, peer):
        return lambda build: (seconds[build, target], seconds[peer])

    _row(run, "One cold compile to SPIR-V", f"commit {RELEASE}", against("spv", (earlier, "spv")), (1, 0.7))
    _row(run, "One cold compile to WGSL", f"commit {RELEASE}", against("wgsl", (earlier, "wgsl")), (0.9, 0.6))
    for peer in peers:
        _row(run, "One cold compile to SPIR-V", peer, against("spv", peer))


def warm(run, folder):
    peer = Libshaderc(folder)

    def ours(build):
        command = [build.python, "-I", _THROUGH_API, "warm", SHADER]
        return Cost(float(subprocess.check_output(command, env=ENVIRONMENT)))

    def theirs():
        return Cost(statistics.median(each.seconds for each in peer.compile([{}] * 20)[1:]))

    contenders = {"libshaderc": theirs} | {build: partial(ours, build) for build in run.builds.values()}
    seconds = _seconds(contenders, run.rounds or 3)
    _row(run, "One warm compile to SPIR-V", "libshaderc", lambda build: (seconds[build], seconds["libshaderc"]))


def _seconds(contenders, rounds):
    return {key: each.seconds for key, each in in_turns(contenders, rounds).items()}
