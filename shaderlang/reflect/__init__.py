"""What a host needs to know of a shader: as JSON, and as bindings and a pack made from that JSON."""

from collections.abc import Mapping
from typing import Any

#: An object of the reflection, for code that only reads it.
Json = Mapping[str, Any]
