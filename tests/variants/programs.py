"""Small random programs whose options decide whether they have errors, of every kind that spans declarations."""

OPTIONS = "ABCDE"


def random_program(rng):
    """Mostly sound: each is given a few chances to go wrong."""
    risk = rng.choice([0.0, 0.05, 0.15])

    def risky():
        return rng.random() < risk

    def condition():
        first, second = (rng.choice(["", "!"]) + name for name in rng.sample(OPTIONS, 2))
        return rng.choice([first, f"{first} && {second}", f"{first} || {second}", f"Level == {rng.choice([1, 2, 4])}"])

    def cond():
        return f"[cond({condition()})] " if rng.random() < 0.5 else ""

    field, helper, table = condition(), condition(), condition()
    lines = ["[values(1, 2, 4)] option Level: u32 = 1;"]
    for name in OPTIONS:
        requires = f"[requires({rng.choice(['', '!'])}{rng.choice(OPTIONS.replace(name, ''))})] " * (rng.random() < 0.2)
        lines.append(f"{requires}option {name}: bool = {rng.choice(['true', 'false'])};")
    lines += [
        f"struct Data {{ x: f32, [cond({field})] y: f32 }}",
        f"[cond({helper})] fn Sometimes() -> f32 {{ return 1; }}",
        "fn Twice[T: Float](x: T) -> T { const if (E) return x * 2; else return x + x; }",
        "shared tile: f32;",
        "external { first: push_constant[f32], second: push_constant[f32] }",
        f"external {{ [cond({table}), set(1)] image: sampler2D }}",
    ]
    for index in range(3):
        binding = f"[binding({rng.randrange(3) if risky() or risky() else 10 + index})] " * (rng.random() < 0.6)
        lines.append(f"{cond()}external {{ {cond()}{binding}buffer{index * (not risky())}: uniform[f32] }}")

    def action(level):
        safe = [
            "total += 1;",
            f"const if ({field}) total += data.y;",
            f"const if ({helper}) total += Sometimes();",
            f"const if ({table}) total += image.SampleLevel(vec2(0), 0).x;",
            "total += Twice(first);",
            "total += f32(chosen);",
            "total += array(1.0, 2.0, 3.0, 4.0, 5.0)[Level];",
            "return total;",
            *[f"total += F{callee}();" for callee in range(level + 1, 3)] * 3,
        ]
        wrong = [
            "total += data.y;",
            "total += Sometimes();",
            "total += ddx(total);",
            "discard;",
            "total += tile;",
            "total += second;",
            "total += chosen;",
            "total += f32(Twice(chosen));",
            "total += array(1.0, 2.0, 3.0)[Level];",
            f"total += F{rng.randrange(3)}();",
        ]
        return rng.choice(wrong if risky() else safe)

    def statement(level, depth=0):
        if depth < 2 and rng.random() < 0.65:
            head = f"{rng.choice(['const if', 'const if', 'if'])} ({condition()})"
            tail = f" else {{ {statement(level, depth + 1)} }}" * (rng.random() < 0.3)
            return f"{head} {{ {statement(level, depth + 1)} }}{tail}"
        return action(level)

    def body(level):
        chosen = rng.choice(["let chosen = 1.0;", f"const if ({condition()}) let chosen = 1; else let chosen = 1.0;"])
        end = f"const if ({condition()}) return total;" if risky() else "return total;"
        return "\n".join(["let total = 0.0;", "let data: Data;", chosen, *(statement(level) for _ in range(3)), end])

    lines += [f"fn F{level}() -> f32\n{{\n{body(level)}\n}}" for level in range(3)]
    second = f"location({0 if risky() else 1})"
    lines.append(f"struct Out {{ [location(0)] a: f32, {cond()}[{second}] b: f32 }}")
    for stage in rng.sample(["vert", "frag"], 2) + ["frag"] * risky():
        lines.append(f"{cond()}[entry({stage})] fn Main() -> Out {{ return Out(a: F{rng.randrange(2)}()); }}")
    return "\n".join(lines)


def random_project(rng):
    """A main file and a module, with enum and type options, generics, methods, a pipeline and many `cond` fields."""
    risk = rng.choice([0.0, 0.04, 0.1])
    flags = "ABCDEF"

    def pick(safe, wrong):
        return rng.choice(wrong if rng.random() < risk else safe)

    def condition():
        first, second = (rng.choice(["", "!"]) + name for name in rng.sample(flags, 2))
        return rng.choice([first, f"{first} && {second}", "Mode == Kind.Hard", "Model == Rough", f"Deep && {first}"])

    def field():
        name, other = rng.sample(flags, 2)
        return name, name.lower(), other

    def action(data):
        name, member, other = field()
        safe = [
            f"const if ({name}) total += {data}.{member};",
            f"const if ({name}) total += {data}.Get{name}();",
            f"const if ({name} && {other}) total += {data}.{member} * {data}.{other.lower()};",
            f"total += Read({data});",
            "total += Shade(Model.From(total));",
            "total += Deeply(total);",
            f"total += Data({member}: {data}.Get{name}()).base;",
            "const if (Model == Rough) total += Model.From(1).roughness;",
        ]
        wrong = [
            f"total += {data}.{member};",
            f"const if ({other}) total += {data}.Get{name}();",
            f"total += Data({member}: {data}.{other.lower()}).base;",
            "total += Model.From(1).roughness;",
            "total += Steep(total);",
            "total += Broken(total);",
            "discard;",
        ]
        return pick(safe, wrong)

    def statement(data, depth=0):
        if depth == 2 or rng.random() < 0.4:
            return action(data)
        first, second = statement(data, depth + 1), statement(data, depth + 1)
        label = pick(["1"], [f"const_select({condition()}, 1, 0)"])
        return rng.choice(
            [
                f"const if ({condition()}) {{ {first} }}",
                f"if ({condition()}) {{ {first} }} else {{ {second} }}",
                f"switch (i32(total)) {{ case 0: {{ {first} }} case {label}: {{ {second} }} default: {{}} }}",
                f"switch (Mode) {{ case Kind.Soft: {{ {first} }} case Kind.Hard: {{ {second} }} }}",
            ]
        )

    def body(data):
        return "let total = 0.0;\n" + "\n".join(statement(data) for _ in range(2))

    module = f"""
        option Deep: bool{rng.choice(["", " = false"])};
        [export] fn Deeply(x: f32) -> f32 {{ const if (Deep) return {pick(["x"], ["ddx(x)", "y"])}; else return 0; }}
        [export] fn Steep(x: f32) -> f32 {{ const if (Deep) return ddx(x); return x; }}
        [export] fn Broken(x: f32) -> f32 {{ const if (!Deep) return x; {pick(["return 0;"], [""])} }}"""
    lines = ["import Deeply, Steep, Broken from Lib;", "option Deep: bool = false;"]
    for index, name in enumerate(flags):
        requires = f"[requires({flags[index - 1]})] " * (index > 0 and rng.random() < 0.4)
        lines.append(f"{requires}option {name}: bool = false;")
    fields = [
        f"[cond({name}){pick([''], [', location(9)'])}] {name.lower()}: {pick(['f32'], ['bool'])}" for name in flags
    ]
    getters = [f"[cond({name})] fn Get{name}(self) -> f32 {{ return f32(self.{name.lower()}); }}" for name in flags]
    name, member, other = field()
    shine, shade = pick(["1"], ["ddx(1.0 + self.roughness)"]), pick(["2"], ["it.x"])
    lines += [
        "enum Kind { Soft, Hard }",
        "option Mode: Kind = Kind.Soft;",
        "interface Brdf { fn From(x: f32) -> Self; fn Eval(self) -> f32; }",
        "struct Flat { x: f32 } struct Rough { roughness: f32 }",
        "impl Brdf for Flat { fn From(x: f32) -> Self { return Flat(x); } fn Eval(self) -> f32 { return self.x; } }",
        "impl Brdf for Rough { fn From(x: f32) -> Self { return Rough(x); }",
        f"fn Eval(self) -> f32 {{ const if ({condition()}) return {shine}; return 2; }} }}",
        "option Model: Brdf = Flat;",
        f"fn Shade[T: Brdf](it: T) -> f32 {{ const if ({condition()}) return {shade}; return it.Eval(); }}",
        f"struct Data {{ base: f32, {', '.join(fields)} }}",
        f"impl Data {{ {' '.join(getters)} }}",
        f"fn Read(it: Data) -> f32 {{ const if ({pick([name], [other])}) return f32(it.{member}); return it.base; }}",
    ]
    if rng.random() < 0.5:
        lines.append(
            f"pipeline P(data: Data) {{ vert {{ {body('data')} return vec4(total); }}\n"
            f"frag {{ {body('data')} return vec4(total); }} }}"
        )
    else:
        lines += [
            f"[entry({stage})] fn Main(data: Data) -> vec4 {{ {body('data')} return vec4(total); }}"
            for stage in ("vert", "frag")
        ]
    return {"shader.sl": "\n".join(lines), "Lib.sl": module}


def random_kernel(rng):
    """A compute shader whose options decide which values and which barriers diverge."""

    def value():
        return rng.choice(["a", "b", "b", "kept", "group.x", "1u", "2u", "lane", "count.Add(1)"])

    def statement(calls, depth=0):
        if depth < 3 and rng.random() < 0.6:
            option = rng.choice(["", "!"]) + rng.choice("ABCD")
            head = rng.choice([*[f"const if ({option})"] * 3, f"if ({option})", f"if ({value()} > 1)"])
            if rng.random() < 0.15:
                head, jump = f"for _i in 0u -> {value()}", rng.choice(["", f"if ({value()} > 2) break;"])
                return f"{head} {{ {statement(calls, depth + 1)} {jump} }}"
            return f"{head} {{ {statement(calls, depth + 1)} }}"
        simple = [f"{rng.choice(['a', 'b', 'kept'])} = {value()};", "workgroup_barrier();"] * 2
        returns = [f"if ({value()} > 3) return{'' if calls else ' a'};"]
        called = [f"a = Step({value()}, inout b, group);"] * 2 if calls else []
        return rng.choice(simple + returns + called)

    def statements(calls):
        return "\n".join(statement(calls) for _ in range(4))

    return f"""{"".join(f"option {name}: bool = false;" for name in "ABCD")}
    shared count: atomic[u32];
    let kept = 0u;
    fn Step(lane: u32, inout b: u32, group: uvec3) -> u32 {{ let a = 0u; {statements(False)} return a; }}
    [entry(comp), workgroup(4)]
    fn Main([builtin(local_invocation_index)] lane: u32, [builtin(workgroup_indices)] group: uvec3)
    {{ let a = 0u; let b = 0u; {statements(True)} }}"""
