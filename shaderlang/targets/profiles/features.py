"""The names that `--feature` takes, and whether they meet a need."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from shaderlang.diagnostics import Report
from shaderlang.diagnostics.wording import nearest
from shaderlang.targets.needs import Need
from shaderlang.targets.profiles.table import Profile

#: Extensions, which are too many to list, and versions.
_OPEN_NAMES = r"(VK|GL|SPV)_\w+|D3D_SHADER_MODEL_\d_\d|MTLLanguageVersion\d_\d"


def unknown_feature(names: Sequence[str]) -> str | None:
    """What is wrong with the first name that no API has."""
    from shaderlang.ir.spirv_grammar import by_name
    from shaderlang.targets.hlsl import needs as direct3d
    from shaderlang.targets.msl import needs as metal
    from shaderlang.targets.spirv import needs as vulkan
    from shaderlang.targets.wgsl import needs as webgpu

    known = [*vulkan.NAMES, *webgpu.NAMES, *direct3d.NAMES, *metal.NAMES]
    for name in names:
        if name not in known and not re.fullmatch(_OPEN_NAMES, name) and name not in by_name("Capability"):
            guess = nearest(name, known)
            return f"takes the names in a reflection's `needs`, not `{name}`" + (f"; try `{guess}`" if guess else "")
    return None


def refuse_unmet(needs: Iterable[Need], name: str, profile: Profile, given: Collection[str], report: Report) -> None:
    """One error for each thing that is missing, at its first use."""
    allowed = {*profile.features, *given}
    if any(each.startswith("MTL") for each in given):
        from shaderlang.targets.msl.needs import LADDERS

        allowed |= {each for steps in LADDERS for at, each in enumerate(steps) if not allowed.isdisjoint(steps[at:])}
    told: set[str] = set()
    for need in needs:
        if (missing := _missing(need, name, profile, allowed)) and missing[0] not in told:
            message, cure = missing
            told.add(message)
            help = cure and f"if all your devices have it, allow it with `--feature {cure}`"
            report.error("exceeds-profile", message, need.span, help=help)


def _missing(need: Need, name: str, profile: Profile, allowed: set[str]) -> tuple[str, str | None] | None:
    """The message, and the feature that would allow it."""
    wanted = need.feature or need.extension
    if not wanted and not need.version:
        return f"`{name}` has no {need.subject}", None
    is_met = not wanted or need.feature in allowed or need.extension in allowed
    if need.version and profile.version and float(need.version) > float(profile.version):
        message = f"`{name}` has no {need.subject}: that takes version {need.version}, and it has {profile.version}"
        if not profile.version_feature:
            return message, None
        # A device that has a feature has the version that brought it.
        prefix, least = (
            profile.version_feature.format(""),
            profile.version_feature.format(need.version.replace(".", "_")),
        )
        if not wanted and not any(each.startswith(prefix) and each >= least for each in allowed):
            return message, least
    return None if is_met else (f"this needs `{wanted}`, which `{name}` does not guarantee", wanted)
