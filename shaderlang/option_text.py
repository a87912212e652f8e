"""Python's values as the text that `-D` takes, which is the one form in which options reach the compiler."""

from collections.abc import Iterable, Mapping, Sequence

OptionValue = bool | int | float | str | Sequence["OptionValue"]


def option_texts(options: Mapping[str, OptionValue] | None) -> dict[str, str]:
    return {name: option_text(value) for name, value in (options or {}).items()}


def option_text(value: OptionValue) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(option_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
