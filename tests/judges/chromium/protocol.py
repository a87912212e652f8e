"""Requests to the scripts in `page/`, and their replies. Both are JSON, with bytes as `{"base64": ...}`."""

import base64
import json

import numpy as np

#: How long one request may take by default. It only has to tell a hang from a busy machine.
PATIENCE_SECONDS = 120


class Refused(AssertionError):
    """The compiler, the linker or the API reported an error."""


class Warned(AssertionError):
    """All went well, but the compiler would have written a warning to the user's console."""


class Hung(AssertionError):
    """The judge gave no answer in time, or crashed."""


class Unrunnable(Exception):
    """The judge cannot compute values for this shader, which says nothing against the shader."""


def encode(request):
    def as_json(value):
        if isinstance(value, np.generic):
            return value.item()
        return {"base64": base64.b64encode(memoryview(value).tobytes()).decode()}

    return json.dumps(request, default=as_json, allow_nan=False)


def decode(text):
    return json.loads(text, object_hook=lambda it: base64.b64decode(it["base64"]) if it.keys() == {"base64"} else it)


def verdict(judge, reply, allow_warnings):
    """The results in a reply, unless it has errors or warnings."""
    if reply["errors"]:
        raise Refused("\n".join([f"{judge} refuses it:", *reply["errors"]]))
    if reply["warnings"] and not allow_warnings:
        raise Warned("\n".join([f"{judge} warns:", *reply["warnings"]]))
    return reply.get("results")
