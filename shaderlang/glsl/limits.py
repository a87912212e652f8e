"""The sizes past which an import refuses a file."""

INCLUDE_DEPTH = 64
#: Tokens that one entry file reads and expands, with all that it includes.
TOKENS = 1_000_000
#: Blocks, brackets, conditionals, and macro calls in the arguments of others.
NESTING = 100
#: Operators or `else if`s in a row.
CHAIN = 1_000
#: The texts that one `#if` has, by the definitions of its macros.
SIDES = 256
#: The times that one entry file has a statement checked anew, because a name in it depends on a conditional.
FORKS = 10_000
#: Tokens and nodes that are read again for the sake of another side, of a macro or of a case that falls through.
REPEATED = 500_000
CONDITION_TERMS = 2_000
CONDITION_STEPS = 200_000
