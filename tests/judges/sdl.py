"""SDL 3 from conda-forge, and where `scripts/judges/sdl` puts it. Only the standard library is imported here."""

import hashlib

from tests.judges.installation import CACHE

#: Without their dependencies: SDL loads those only for a window or for sound, and needs just iconv to start.
PACKAGES = ["sdl3>=3.4", "libiconv"]

PREFIX = CACHE.with_name("sdl") / hashlib.sha256(repr(PACKAGES).encode()).hexdigest()[:12]
FINISHED = PREFIX / "finished"


def installed():
    """The folder that has `include` and `lib`."""
    if not FINISHED.exists():
        raise RuntimeError(f"SDL 3 is not in {PREFIX}: run scripts/judges/sdl")
    return PREFIX
