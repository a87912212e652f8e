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
] @indent

["}" ")" "]"] @outdent

; A body without braces, but not the `if` of an `else if`.
([
  (if_statement consequence: (_) @indent)
  (if_declaration consequence: (_) @indent)
  (for_statement body: (_) @indent)
  (while_statement body: (_) @indent)
] (#not-match? @indent "^[{]") (#set! "scope" "all"))
([
  (if_statement alternative: (_) @indent)
  (if_declaration alternative: (_) @indent)
] (#not-match? @indent "^([{]|(const +)?if[ (])") (#set! "scope" "all"))
