"""The little of `enum` that the compiler's tables use.

The standard module spends a fortieth of a compile on making their members, and then hashes and finds them in Python.
"""

from typing import TYPE_CHECKING

__all__ = ["Enum", "auto"]

if TYPE_CHECKING:
    from enum import Enum, auto
else:
    auto = object

    class _EnumType(type):
        def __init__(cls, title, bases, body):
            cls._members = {name: cls(name, value) for name, value in body.items() if name.isupper()}
            for name, member in cls._members.items():
                setattr(cls, name, member)

        def __iter__(cls):
            return iter(cls._members.values())

        def __getitem__(cls, name):
            return cls._members[name]

    class Enum(metaclass=_EnumType):
        """Each name in capitals becomes a member, which equals only itself."""

        def __init__(self, name, value):
            self.name = name
            self.value = value

        def __repr__(self):
            return f"{type(self).__name__}.{self.name}"

        def __reduce__(self):
            return getattr, (type(self), self.name)
