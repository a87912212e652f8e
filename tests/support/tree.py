"""Checks that a typed tree keeps the promises of `shaderlang.ir.tree`. Run it after the checker and after any pass."""

from shaderlang import limits
from shaderlang.check.signatures import FIXED_TYPES, in_domain, parse_signature
from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError
from shaderlang.ir import arithmetic, tree
from shaderlang.ir.intrinsics import COMPARISONS, OPERATIONS
from shaderlang.ir.types import (
    BOOL,
    I32,
    U32,
    VOID,
    Array,
    Field,
    Matrix,
    Repeated,
    Scalar,
    Struct,
    Vector,
    matrix,
    vector,
)
from shaderlang.ir.visitor import Traverser


def program_of(source, options=None, name="shader.sl"):
    """The linked program of a source without errors."""
    driver = Driver()
    analysis = driver.analyse(driver.load(str(name), content=source), options or {})
    if analysis.program is None:
        raise CompileError(analysis.diagnostics)
    return analysis.program


def validate(function):
    """Fail, naming the place, unless the function is well formed."""
    with limits.deep_stack:
        _Validator(function).run()


class _Validator(Traverser):
    def __init__(self, function):
        self.function = function
        self.span = function.signature.span
        self.visible = set(function.signature.parameters)
        self.declared = set(self.visible)
        self.jumps = {"discard"}

    def run(self):
        for parameter in self.function.signature.parameters:
            self.expect(parameter.type.is_plain, f"the parameter `{parameter.name}` is no plain value")
        self.body(self.function.body)

    def expect(self, condition, message):
        if not condition:
            line, column = self.span.source.position(self.span.start)
            raise AssertionError(f"{self.span.source.name}:{line}:{column}: {message}")

    def same(self, found, wanted, what):
        self.expect(found is wanted, f"{what} is {found}, not {wanted}")

    # Values

    def value(self, node):
        self.expect(not node.type.is_literal, f"a value has the literal type {node.type}")
        super().value(node)

    def constant(self, node):
        self.data(node.type, node.data)

    def data(self, type, data):
        if data is type.default or data is type.zero:
            return
        if isinstance(type, Scalar):
            kind = bool if type is BOOL else float if type.is_float else int
            fits = data.__class__ is kind and (data != data or arithmetic.narrow(type, data) == data)
            self.expect(fits, f"{data!r} is no {type}")
        elif isinstance(data, Repeated):
            self.data(type.element, data.element)
        elif type.is_plain:
            parts = _parts(type)
            self.expect(len(data) == len(parts), f"a constant {type} has {len(data)} parts")
            for part, inner in zip(parts, data):
                self.data(part, inner)

    def step_type(self, container, step):
        if isinstance(step, Field):
            self.expect(step in getattr(container, "fields", ()), f"{container} has no field `{step.name}`")
            return step.type
        self.expect(isinstance(container, Array | Matrix | Vector), f"{container} is indexed")
        self.expect(step.type in (I32, U32), f"an index is {step.type}")
        if isinstance(step, tree.Constant) and container.length:
            self.expect(0 <= step.data < container.length, f"the index {step.data} is outside {container}")
        return container.element

    def picked(self, type, components):
        self.expect(isinstance(type, Vector) and max(components) < type.size, f"{type} has no {components}")
        return vector(type.scalar, len(components))

    def load(self, node):
        root = node.root
        self.expect(root.space != "function" or root in self.visible, f"`{root.name}` is not declared here")
        type = root.type
        for step in node.path:
            type = self.step_type(type, step)
        if node.swizzle:
            self.expect(len(set(node.swizzle)) == len(node.swizzle), "a place names a component twice")
            type = self.picked(type, node.swizzle)
        self.same(node.type, type, "a place")
        super().load(node)

    def writable(self, node):
        self.expect(isinstance(node, tree.Place), "what is written is no place")
        self.expect(node.root.access != "readonly", f"`{node.root.name}` is written, but read-only")

    def operation(self, node):
        self.expect(node.name in OPERATIONS, f"`{node.name}` is no operation")
        intrinsic, found = OPERATIONS[node.name], [argument.type for argument in node.arguments]
        if intrinsic.writes is not None:
            self.writable(node.arguments[intrinsic.writes])
        wanted = self.by_signature(intrinsic, found) if intrinsic.signature else _operator(node.name, node.type, found)
        if wanted:
            self.expect([*found, node.type] == list(wanted), f"`{node.name}` has the types {[*found, node.type]}")
        super().operation(node)

    def by_signature(self, intrinsic, found):
        parameters, result = parse_signature(intrinsic.signature)
        codes = [code for _, code in parameters]
        generic = next((type for code, type in zip(codes, found) if code[0] == "T"), None)
        known = {**FIXED_TYPES, "count": U32, "lane": U32}
        if generic:
            self.expect(in_domain(intrinsic.domain, generic), f"`{intrinsic.name}` does not take {generic}")
            known |= {"T": generic, "T|S": generic, "S": generic.scalar}
            if generic.size:
                known |= {"B": vector(BOOL, generic.size), "I": vector(I32, generic.size)}
            else:
                known["transposed"] = matrix(generic.scalar, generic.rows, generic.columns)
        return [known[code] for code in [*codes, result]]

    def construct(self, node):
        type, found = node.type, [argument.type for argument in node.arguments]
        if isinstance(type, Vector):
            sizes = [each.size if each.scalar is type.scalar else 0 for each in found]
            fits = all(sizes) and (sum(sizes) == type.size or sizes == [1])
        else:
            fits = found == _parts(type)
        self.expect(fits, f"{type} is made of {found}")
        self.expect(not node.order or sorted(node.order) == list(range(len(found))), "the order misses an argument")
        super().construct(node)

    def extract(self, node):
        self.same(node.type, self.step_type(node.base.type, node.step), "a part")
        super().extract(node)

    def swizzle(self, node):
        self.same(node.type, self.picked(node.base.type, node.components), "a swizzle")
        super().swizzle(node)

    def convert(self, node):
        shapes = {(each.size, getattr(each, "columns", 0), getattr(each, "rows", 0)) for each in _ends(node)}
        fits = len(shapes) == 1 and all(each.scalar for each in _ends(node))
        self.expect(fits, f"{node.operand.type} is converted to {node.type}")
        super().convert(node)

    def conditional(self, node):
        self.same(node.condition.type, BOOL, "a condition")
        self.same(node.then.type, node.type, "the first choice")
        self.same(node.otherwise.type, node.type, "the second choice")
        super().conditional(node)

    def call(self, node):
        callee, found = node.callee, [argument.type for argument in node.arguments]
        self.expect(found == [each.type for each in callee.parameters], f"`{callee.name}` is given {found}")
        self.same(node.type, callee.result, "a call")
        for parameter, argument in zip(callee.parameters, node.arguments):
            if parameter.mode != "in":
                self.writable(argument)
        super().call(node)

    # Statements

    def body(self, statements, *jumps):
        outer = self.visible, self.jumps
        self.visible, self.jumps = set(self.visible), self.jumps | set(jumps)
        for before, statement in zip([None, *statements], statements):
            self.span = statement.span
            self.expect(not isinstance(before, tree.Jump | tree.Return), "a statement follows a jump")
            self.statement(statement)
        self.visible, self.jumps = outer

    def declare(self, node):
        variable = node.variable
        self.value(node.value)
        self.same(node.value.type, variable.type, f"the first value of `{variable.name}`")
        self.expect(variable.type.is_plain and variable.space == "function", f"`{variable.name}` is no plain local")
        self.expect(variable not in self.declared, f"`{variable.name}` is declared twice")
        self.visible.add(variable)
        self.declared.add(variable)

    def assign(self, node):
        self.writable(node.place)
        self.same(node.value.type, node.place.type, "what is assigned")
        super().assign(node)

    def branch(self, node):
        self.expect(node.arms, "an `if` has no arm")
        for condition, _ in node.arms:
            self.same(condition.type, BOOL, "a condition")
        super().branch(node)

    def switch(self, node):
        type, labels = node.selector.type, [label for labels, _ in node.cases for label in labels]
        self.expect(isinstance(type, Scalar) and type.kind in ("int", "uint"), f"a selector is {type}")
        self.expect(len(set(labels)) == len(labels), "a label stands twice")
        self.value(node.selector)
        for body in [*[body for _, body in node.cases], node.default]:
            self.body(body, "break")

    def loop(self, node):
        if node.condition:
            self.same(node.condition.type, BOOL, "a condition")
            self.value(node.condition)
        self.body(node.body, "break", "continue")
        if node.step:
            self.statement(node.step)

    def leave(self, node):
        self.expect(not node.value or node.value.type is not VOID, "`return` has a value of no type")
        self.same(node.value.type if node.value else VOID, self.function.signature.result, "what is returned")
        super().leave(node)

    def jump(self, node):
        self.expect(node.keyword in self.jumps, f"`{node.keyword}` has nothing to leave")


def _ends(conversion):
    return conversion.type, conversion.operand.type


def _parts(type):
    return [field.type for field in type.fields] if isinstance(type, Struct) else [type.element] * type.length


def _operator(name, result, found):
    """The types that an operator's operands and result should have, or `None` for an operation with its own rule."""
    first = found[0] if found else None
    if name in COMPARISONS:
        return [first, first, vector(BOOL, first.size)]
    if name in ("<<", ">>"):
        return [result, vector(I32 if found[1].scalar is I32 else U32, result.size), result]
    if name == "product":
        left, right = found
        inner = left.size or left.columns
        if right.size:
            return [left, vector(left.scalar, inner), left.element]
        wanted = vector(left.scalar, right.columns) if left.size else matrix(left.scalar, right.columns, left.rows)
        return [left, matrix(left.scalar, right.columns, inner), wanted]
    return {
        **dict.fromkeys("+-*/%&|^", [result] * 3),
        **dict.fromkeys(["~", "negate"], [result] * 2),
        **dict.fromkeys(["matrix*scalar", "matrix/scalar"], (result, result.scalar, result)),
        "scalar*matrix": [result.scalar, result, result],
        "diagonal": [result.scalar, result],
    }.get(name)
