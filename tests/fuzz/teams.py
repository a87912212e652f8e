"""Random programs of several invocations: a workgroup with barriers, or a quad with derivatives and `discard`.

The outer statements of such a program read only uniform values, so that every invocation takes the same way through
them. Among them stand the steps that all must take together, and blocks in which each goes its own way. No jump leaves
such a block.
"""

from contextlib import contextmanager

from .expressions import ANY, COLUMN, ROW, UNIFORM, Variable
from .fragments import F32, FLOATS, I32, U32, array, joined, statement, text, vector
from .images import LAYERS, PICTURES, SIDE
from .programs import Program, scalars
from .sampling import FILTERED
from .traits import Trait

WORKGROUP_SIZE = 4
#: The words of the output that each pixel stores to.
SLOTS = 3


class Team(Program):
    is_alone = False

    def together(self, depth):
        """A statement that every invocation must reach."""
        raise NotImplementedError

    def output_variable(self):
        self.declare(f"let {self.prefix}kept: {self.outputs};")
        return Variable(f"{self.prefix}kept", self.outputs)

    def functions_and_main(self, setup):
        self.variables.append(Variable("lane", U32, is_writable=False))
        self.function()
        setup += self.join()
        self.varies = UNIFORM
        if self.chance(0.5):
            self.function()
        self.main(setup)

    def join(self):
        """Declares what only the outer statements and their blocks use, and gives the statements that start it."""
        return []

    @contextmanager
    def varying(self, varies):
        outer = self.varies, self.jumps, self.can_return
        self.varies, self.jumps, self.can_return = varies, [], False
        yield
        self.varies, self.jumps, self.can_return = outer

    def apart(self, depth, varies=ANY, first=list):
        with self.varying(varies):
            return statement("$", self.block(depth, first=first))

    def first_statements(self):
        self.variables.append(Variable("own", I32))
        with self.varying(ANY):
            varied = self.let()
        return [statement("let own = i32(lane) * 5 - 3;"), varied, self.let(I32)]

    def last_statement(self):
        return self.together(1)

    def any_statement(self, depth):
        if self.varies == UNIFORM and self.chance(0.7 - 0.13 * depth):
            return self.together(min(depth, 1)) if self.chance(0.5) else self.apart(depth + 1)
        return super().any_statement(depth)


class Workgroup(Team):
    """Each invocation writes its own element of a board. Between two barriers, all may read the whole of it."""

    def __init__(self, *arguments):
        self._boards = []
        self._tally = None
        super().__init__(*arguments)

    def fields(self):
        return [f"{self.prefix}: {self._boards[-1][1].type}"]

    def join(self):
        name, self._tally = self.name(self.prefix + "board"), (f"{self.prefix}tally", self.pick("Add", "Max", "Xor"))
        small = [each for each in self.palette if scalars(each) <= 6]
        local, stored = (array(self.pick(*small), WORKGROUP_SIZE) for _ in range(2))
        self.declare(f"shared {name}: {local};")
        self.declare(f"shared {self._tally[0]}: atomic[u32];")
        self._boards = [
            ("workgroup_barrier", Variable(name, local, False, True)),
            ("storage_barrier", Variable(f"res.{self.prefix}", stored, False, True)),
        ]
        self.variables += [self._element(board) for _, board in self._boards]
        return [
            statement(f"{name}[lane] = $;", self.constant(local.parts[0])),
            statement(f"if (lane == 0) {self._tally[0]}.Store(0);\nworkgroup_barrier();"),
        ]

    @staticmethod
    def _element(board):
        return Variable(f"{board.name}[lane]", board.type.parts[0], is_in_buffer=True)

    def more_statements(self):
        return super().more_statements() + [self._count_up] * (self.varies == ANY)

    def _count_up(self):
        """The old value depends on the order of the invocations, and so is dropped."""
        cell, method = self._tally if self._tally and self.chance(0.6) else ("res.counter", "Add")
        return statement(f"{cell}.{method}($);", self.value(U32, 2))

    def together(self, depth):
        barrier, board = self.pick(self._boards[0], *self._boards)
        own, tally = self._element(board), self._tally
        with self.varying(ANY):
            # Neighbours should differ, or a read of the wrong element would go unseen.
            value = self.formula(
                own.type, 1, f"(lane == {self.rng.randrange(WORKGROUP_SIZE)} ? $ : $)", own.type, own.type
            )
            store = statement(f"{own.name} = $;", value)
        reads = [self.observe(own._replace(name=f"{board.name}[(lane + {self.pick(1, 2, 3)}) % {WORKGROUP_SIZE}]"))]
        with self.scope():
            self.variables = [*[each for each in self.variables if each != own], board]
            if barrier == "workgroup_barrier":
                reads.append(statement(f"Note({tally[0]}.Load());"))
                self._tally = None
            reading = self.apart(depth, first=lambda: reads)
        self._tally = tally
        wait = statement(f"{barrier}();")
        return statement("$", joined([store, wait, reading, statement(f"{barrier}();")], ""))


class Quad(Team):
    """A helper stores nothing, so nothing that is stored is read back."""

    reads_its_stores = False

    def __init__(self, *arguments):
        #: Whether every pixel of the quad evaluates the expression that is being made.
        self._is_converged = False
        super().__init__(*arguments)

    def fields(self):
        return [f"{self.prefix}: array[u32, {4 * SLOTS}]"]

    def join(self):
        setup = []
        for varies, axis in [(COLUMN, "column"), (ROW, "row")]:
            self.variables.append(Variable(axis, I32, is_writable=False, varies=varies))
            for type in (I32, F32):
                name = self.name(self.prefix + axis)
                self.declare(f"let {name}: {type};")
                setup.append(statement(f"{name} = {type}({axis} * {self.pick(1, 3, -5)} + {self.rng.randint(0, 3)});"))
                self.variables.append(Variable(name, type, varies=varies))
        return setup

    @contextmanager
    def _converged(self, is_converged):
        outer, self._is_converged = self._is_converged, is_converged
        yield
        self._is_converged = outer

    def formula(self, type, depth, template, *operands):
        may_skip = any(operator in template for operator in ("?", "&&", "||"))
        with self._converged(self._is_converged and not may_skip):
            return super().formula(type, depth, template, *operands)

    def more_ways(self, type):
        return super().more_ways(type) + [self._across_quad] * 4 * (self._is_converged and type.scalar in FLOATS)

    def more_statements(self):
        has_stores = Trait.STORAGE in self.traits and self.varies == ANY
        return [*super().more_statements(), self._discard, *[self._store] * 2 * has_stores]

    def _discard(self):
        with self.varying(ANY):
            return statement(f"if (($ + lane) % {self.pick(4, 5, 7)} == 0)\n{{\ndiscard;\n}}", self.value(U32, 1))

    def _store(self):
        if self.chance(0.3):
            return statement("res.counter.Add($);", self.value(U32, 1))
        slot = self.formula(None, 1, f"lane * {SLOTS} + $ % {SLOTS}", U32)
        return statement(f"res.{self.prefix}[$] = trace ^ $;", slot, self.value(U32, 1))

    def together(self, depth):
        steps = [self._discard()] * self.chance(0.3)
        steps += [self.apart(depth, self.pick(COLUMN, ROW))] * self.chance(0.4)
        scalar = self.pick(F32, *[each.scalar for each in self.palette if each.scalar in FLOATS])
        variable = Variable(self.name("d"), vector(scalar, self.pick(1, 1, 2, 3, 4)))
        with self.varying(ANY), self._converged(True):
            value = self._across_quad(variable.type, 1)
            if self.chance(0.3):
                value = self.formula(variable.type, 2, "($ + $)", variable.type, value)
        steps += [statement(f"let {variable.name} = $;", value), self.observe(variable)]
        self.variables.append(variable)
        return statement("$", joined(steps, ""))

    def _along(self, varies, type, depth):
        """A value that differs only between columns, or only between rows."""
        seen = [each for each in self.variables if each.varies == varies and each.type in (I32, F32)]
        with self.varying(varies), self._converged(False):
            return self.formula(type, depth, f"($ + {type.scalar}({self.pick(*seen).name} % 8))", type)

    def _across_quad(self, type, depth):
        if type.scalar == F32 and Trait.IMAGES in self.traits and self.chance(0.6):
            return self._at_implicit_level(type, depth)
        name = self.pick("ddx", "ddy", "fwidth")
        precision = self.pick("", "coarse", "fine", "fine") if Trait.FINE_DERIVATIVES in self.traits else ""
        if precision == "fine":
            return self.formula(type, depth, f"{name}fine($ + {type.scalar}(lane * lane))", type)
        # The others may use either row or column of the quad. Of such a sum, both give the same.
        return text(type, f"{name}{precision}($ + $)", self._along(COLUMN, type, depth), self._along(ROW, type, depth))

    def _at_implicit_level(self, type, depth):
        name = "depths" if type == F32 and self.chance(0.2) else self.pick(*FILTERED)
        picture = PICTURES[name]
        # The next pixel is 0, 1, 2 or 4 texels away.
        x, y = (
            text(None, f"($ & 1) << {self.rng.randrange(3)}", self._along(each, I32, depth)) for each in (COLUMN, ROW)
        )
        point = text(None, f"(vec2(ivec2($, $)) + {self.rng.randrange(4)}.5) / {SIDE}", x, y)
        if len(picture.size()) == 3:
            third = self.rng.randrange(LAYERS) if picture.is_arrayed else (self.rng.randrange(SIDE) + 0.5) / SIDE
            point = text(None, f"vec3($, {third})", point)
        if picture.is_depth:
            return self.comparison("SampleDepthComp", point, depth)
        arguments = ("SampleBias", point, self.pick(-1, 1)) if self.chance(0.3) else ("Sample", point)
        return self.components(type, self.sample(name, *arguments))
