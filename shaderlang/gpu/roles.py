"""The naming convention: which values of a shader the preview knows how to supply. docs/preview.md lists it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.gpu import GpuError

#: A part of the reflection.
Json = dict[str, Any]

#: The key of `[meta(...)]` that names a role, and the role that opts out.
META_KEY, NO_ROLE = "preview", "none"


class Roles:
    """Each role with the other names that it goes by."""

    def __init__(self, **aliases: str) -> None:
        self.aliases = {role: names.split() for role, names in aliases.items()}
        self._by_name = {_plain(name): role for role, names in self.aliases.items() for name in [role, *names]}

    def named(self, name: str, owners: Sequence[str] = ()) -> str | None:
        """The role of a name, which is tried first behind those of what it stands in: `camera.position`."""
        keys = [*(_plain(owner).removesuffix("s") + _plain(name) for owner in owners), _plain(name)]
        return next((self._by_name[key] for key in keys if key in self._by_name), None)

    def declared(self, item: Json) -> str | None:
        """The role that `[meta(preview: "...")]` gives an item."""
        role: str | None = item.get("meta", {}).get(META_KEY)
        if role is None or role == NO_ROLE:
            return role
        if found := isinstance(role, str) and self.named(role):
            return found
        guess = nearest(str(role), self.aliases)
        advice = f"did you mean `{guess}`?" if guess else f"the roles are {quoted([*self.aliases, NO_ROLE], most=40)}"
        raise GpuError(f"`{item['name']}` asks for the unknown preview role `{role}`; {advice}")

    def of(self, item: Json) -> str | None:
        """Of an input or an image. A key `role`, which no reflection has, settles it."""
        return item.get("role") or self.declared(item) or self.named(item["name"].rpartition(".")[2])


def _plain(name: str) -> str:
    """Without case, underscores, a prefix such as `u_`, or a suffix such as `Matrix`; and with short words."""
    name = re.sub(r"^(?:[auvi]|in)(?:_|(?=[A-Z][A-Za-z]))", "", name).lower().replace("_", "")
    name = re.sub(r"(?<=.)(?:matrix|mat|map|texture|tex|sampler)$", "", name)
    for long, short in _ABBREVIATIONS.items():
        name = name.replace(long, short)
    return name


_ABBREVIATIONS = {
    "projection": "proj",
    "position": "pos",
    "direction": "dir",
    "inverse": "inv",
    "camera": "cam",
    "colour": "color",
}

UNIFORMS = Roles(
    model="world transform objectToWorld",
    normalMatrix="",
    view="worldToView",
    projection="",
    modelView="",
    viewProjection="vp projectionView worldToClip camera",
    modelViewProjection="mvp worldViewProjection",
    inverseView="viewInverse viewToWorld",
    inverseProjection="projectionInverse",
    inverseViewProjection="viewProjectionInverse clipToWorld",
    cameraPosition="eye eyePosition viewPosition viewerPosition",
    near="nearPlane zNear",
    far="farPlane zFar",
    resolution="viewportSize screenSize targetSize",
    texelSize="inverseResolution",
    aspect="aspectRatio",
    time="seconds elapsedTime",
    lightDirection="sunDirection toLight toSun",
    lightPosition="",
    lightColor="sunColor",
    lightIntensity="sunIntensity",
    lightRange="lightRadius",
    lightCount="numLights",
)
VERTICES = Roles(
    position="world worldPosition corner",
    normal="worldNormal",
    tangent="",
    bitangent="binormal",
    uv="uv0 uv1 texCoord texCoord0 texCoord1 texCoords",
    color="color0 tint",
    weights="jointWeights boneWeights",
    toView="viewDirection",
)
INSTANCES = Roles(
    model="world transform",
    position="center offset translation",
    size="scale radius",
    angle="rotation",
    color="tint",
    random="seed phase",
)
TEXTURES = Roles(
    white="",
    black="emission emissive",
    normal="normals bump",
    sky="environment env skybox irradiance radiance",
    picture="scene sceneColor source input image screen frame",
)
