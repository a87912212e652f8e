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
