"""Records behave as the attrs classes that they are declared to be."""

import importlib
import inspect
import pkgutil
from contextlib import suppress

import attrs

import shaderlang
from shaderlang import records


def test_every_record_takes_the_arguments_that_attrs_finds():
    for module in pkgutil.walk_packages(shaderlang.__path__, "shaderlang."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    assert len(records._own_fields) > 100
    for cls in records._own_fields:
        with suppress(TypeError):
            cls()
        parameters = inspect.signature(cls).parameters.values()
        ours = [(each.name, attrs.NOTHING if each.default is each.empty else each.default) for each in parameters]
        assert ours == [(field.alias, field.default) for field in attrs.fields(cls)], cls


def test_a_changed_copy_is_another_object():
    @records.record
    class Point:
        x: int
        y: int = 2

    point = Point(1)
    assert attrs.astuple(records.changed(point, x=5)) == (5, 2)
    assert records.changed(point) != point
