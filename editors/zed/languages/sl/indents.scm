(_ "{" "}" @end) @indent
(_ "[" "]" @end) @indent
(parameters ")" @end) @indent
(arguments ")" @end) @indent
(parenthesized_expression ")" @end) @indent
