"""The JavaScript bindings of one draw. They hold no code, so an edit of a function's body leaves them as they are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter

from shaderlang.gpu.conventions import as_drawn
from shaderlang.gpu.roles import Json
from shaderlang.reflect import splicing
from shaderlang.reflect.bindings import Shader, Variant, tables
from shaderlang.reflect.code.exports import Port, PublicFunction
from shaderlang.reflect.code.typescript import TypeScriptPrinter
from shaderlang.reflect.stage_flags import stages_by, uses_in
from shaderlang.reflect.typescript.module import Module
from shaderlang.reflect.typescript.words import comment, literal

_NAME = "shader"


def module_of(reflection: Json) -> bytes:
    """Its default export has the `variant` and the `derivations`, whatever names the shader has left free for them."""
    shader = Shader(_NAME, [Variant({}, reflection)])
    module = _Module(_NAME, [shader], is_packed=False, is_typed=False)
    frame = module.frame()
    (variants,) = frame.names
    pieces = [tables("javascript", _NAME, variants, shader, stages_by(uses_in([reflection])))]
    derivations = ", ".join(module.derivations(reflection))
    export = f"export default {{ variant: {variants}[0], derivations: [{derivations}] }};\n"
    return splicing.spliced(frame.texts, pieces) + export.encode()


class _Module(Module):
    """Keeps the names that its host code gets."""

    functions: Sequence[tuple[PublicFunction, str]] = ()

    def print_host_code(self) -> list[list[str]]:
        printer = TypeScriptPrinter(self, self.is_typed, comment)
        paragraphs = printer.paragraphs()
        self.functions = [(each, name) for each, name in printer.names.items() if isinstance(each, PublicFunction)]
        return paragraphs

    def derivations(self, reflection: Json) -> Iterator[str]:
        """Each after those of its inputs."""
        heads = reflection.get("host", {}).get("functions", [])
        found = {each.result.name: (each, name) for each, name in self.functions if each.is_derivation}
        inputs = {head["name"]: head["derived_from"] for head in heads if "derived_from" in head}
        for buffer in filter(found.__contains__, TopologicalSorter(inputs).static_order()):
            function, name = found[buffer]
            if function.result.field:
                ports = ", ".join(self._buffer(each) for each in function.parameters if each.field)
                yield f"{{ derive: {name}, inputs: [{ports}], result: {self._buffer(function.result)} }}"

    def _buffer(self, port: Port) -> str:
        assert port.field
        return f"{{ name: {literal(port.name)}, type: {self.names[port.field.element]} }}"


def as_previewed(reflection: Json, vertex: Json, fragment: Json) -> Json:
    """The reflection of these two stages, with the state that the still preview gives them."""
    resources = [each | {"dynamic": False} for each in reflection["resources"] if each["used"] or "size" in each]
    return reflection | {"entry_points": list(as_drawn(vertex, fragment)), "resources": resources}
