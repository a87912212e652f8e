"""The sizes past which an import refuses a file."""

INCLUDE_DEPTH = 64
#: Blocks, brackets, conditionals, and macro calls in the arguments of others.
NESTING = 100
#: Operators or `else if`s in a row.
CHAIN = 1_000
#: The tokens or nodes that macros, includes, sides and cases that fall through may add, in each stage of an import.
REPEATED = 100_000
#: How many more they may add for each token that has been written.
REPEATED_PER_TOKEN = 8
#: The texts that one `#if` has, by the definitions of its macros.
SIDES = 256
#: The times that one entry file has a statement checked anew, because a name in it depends on a conditional.
FORKS = 5_000
CONDITION_TERMS = 2_000
CONDITION_STEPS = 100_000
#: Of a struct, nested ones included.
MEMBERS = 10_000
