"""Prints figures as the rows of the tables in docs/performance.md."""


def heading(*titles):
    print(f"\n| {' | '.join(titles)} |\n|{'---|' * len(titles)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def ratio(ours, theirs, unit=""):
    return f"**{ours / theirs:.2f}** ({_amount(ours)} / {_amount(theirs)}{unit and ' '}{unit})"


def time_ratio(ours, theirs):
    """Of two times in seconds."""
    return ratio(ours * 1000, theirs * 1000, "ms")


def _amount(number):
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}"
