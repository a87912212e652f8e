"""The hint that mypyc needs on a class which uncompiled code may subclass.

mypyc reads the hint from the source. At run time it does nothing, so `mypy_extensions` need not be installed.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr
else:

    def mypyc_attr(**_hints):
        return lambda cls: cls


__all__ = ["mypyc_attr"]
