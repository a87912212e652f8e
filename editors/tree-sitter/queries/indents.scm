[
  (block)
  (declarations)
  (fields)
  (enumerators)
  (requirements)
  (members)
  (stages)
  (cases)
  (generic_parameters)
  (parameters)
  (arguments)
  (indices)
  (attributes)
  (parenthesized_expression)
] @indent.begin

["}" ")" "]"] @indent.branch
["}" ")" "]"] @indent.end
(block_comment) @indent.auto

; A body without braces, but not the `if` of an `else if`.
([
  (if_statement consequence: (_) @indent.begin)
  (if_declaration consequence: (_) @indent.begin)
  (for_statement body: (_) @indent.begin)
  (while_statement body: (_) @indent.begin)
] (#not-match? @indent.begin "^[{]") (#set! indent.immediate 1) (#set! indent.start_at_same_line 1))
([
  (if_statement alternative: (_) @indent.begin)
  (if_declaration alternative: (_) @indent.begin)
] (#not-match? @indent.begin "^([{]|(const +)?if[ (])") (#set! indent.immediate 1) (#set! indent.start_at_same_line 1))

; An expression that goes on over a line's end.
([(binary_expression) (ternary_expression)] @indent.begin (#not-has-ancestor? @indent.begin arguments indices))
