; Made by editors/generate.py from editors/tree-sitter/queries/locals.scm; change that instead.

[
  (source_file)
  (declarations)
  (function_declaration)
  (function_prototype)
  (pipeline_declaration)
  (stage)
  (block)
  (for_statement)
] @local.scope

(parameter name: (identifier) @local.definition.variable.parameter)
(type_parameter name: (identifier) @local.definition.type)
(const_parameter name: (identifier) @local.definition.constant)
(const_declaration name: (identifier) @local.definition.constant)
(option_declaration name: (identifier) @local.definition.constant)
(let_declaration name: (identifier) @local.definition.variable)
(for_statement name: (identifier) @local.definition.variable)

; The names of members, fields, attributes and named arguments refer to nothing in scope, so the places are listed.
(type (identifier) @local.reference)
(indices (identifier) @local.reference)
(arguments (identifier) @local.reference)
(range (identifier) @local.reference)
(case (identifier) @local.reference)
(return_statement (identifier) @local.reference)
(expression_statement (identifier) @local.reference)
(assignment_statement (identifier) @local.reference)
(parenthesized_expression (identifier) @local.reference)
(unary_expression (identifier) @local.reference)
(binary_expression (identifier) @local.reference)
(ternary_expression (identifier) @local.reference)
(_ value: (identifier) @local.reference)
(_ values: (identifier) @local.reference)
(_ condition: (identifier) @local.reference)
