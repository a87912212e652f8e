"""The cases of the names that an import makes up."""

import re


def lower_camel(name: str) -> str:
    """`Camera` is `camera`, `UBO` is `ubo`, and `UBOScene` is `uboScene`."""
    return (
        name.lower()
        if name.isupper()
        else re.sub(r"[A-Z]+(?![a-z])|[A-Z]|(?=.)", lambda match: match[0].lower(), name, count=1)
    )


def upper_camel(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name))
