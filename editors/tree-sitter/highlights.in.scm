; The source of each editor's highlights.scm. `queries.py` fills in the words, and renames Neovim's captures.

; Of the patterns that match one node, the last wins.

(identifier) @variable
((identifier) @type.builtin (#any-of? @type.builtin $TYPES))
((identifier) @constant.builtin (#any-of? @constant.builtin $CONSTANTS))

; A type is an expression, known only by its place.
(type (identifier) @type)
(type (member_expression value: (identifier) @module))
(type (index_expression value: (identifier) @type))
(type (index_expression (indices . (identifier) @type)))
(member_expression member: (identifier) @variable.member)
(type (member_expression member: (identifier) @type))
(type (index_expression value: (member_expression member: (identifier) @type)))

(call_expression function: (identifier) @function.call)
(call_expression function: (member_expression member: (identifier) @function.method.call))
; `a[i](x)` can only give a function or a type its arguments.
(call_expression function: (index_expression value: (identifier) @function.call))
(call_expression function: (index_expression value: (member_expression member: (identifier) @function.method.call)))
(directive name: (identifier) @function.call)

([
  (call_expression function: (identifier) @function.builtin)
  (call_expression function: (index_expression value: (identifier) @function.builtin))
  (directive name: (identifier) @function.builtin)
] (#any-of? @function.builtin $FUNCTIONS))

([
  (type (identifier) @type.builtin)
  (type (index_expression value: (identifier) @type.builtin))
  (type (index_expression (indices . (identifier) @type.builtin)))
  (call_expression function: (identifier) @type.builtin)
  (call_expression function: (index_expression value: (identifier) @type.builtin))
] (#any-of? @type.builtin $TYPES))

; These are keywords too, and are types only before a `[`.
(type (index_expression value: (identifier) @type.builtin) (#any-of? @type.builtin $TEMPLATES))

; Declared names

(path (identifier) @module)
(import_item name: (identifier) @module)
(external_declaration name: (identifier) @module)
(struct_declaration name: (identifier) @type)
(enum_declaration name: (identifier) @type)
(interface_declaration name: (identifier) @type)
(alias_declaration name: (identifier) @type)
(required_alias name: (identifier) @type)
(pipeline_declaration name: (identifier) @type)
(pipeline_instance name: (identifier) @type)
(type_parameter name: (identifier) @type)
(function_declaration name: (identifier) @function)
(function_prototype name: (identifier) @function)
(const_declaration name: (identifier) @constant)
(required_const name: (identifier) @constant)
(const_parameter name: (identifier) @constant)
(option_declaration name: (identifier) @constant)
(option_setting name: (identifier) @constant)
(enumerator name: (identifier) @constant)
(let_declaration name: (identifier) @variable)
(field name: (identifier) @variable.member)
(parameter name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)
(attribute name: (identifier) @attribute)
(stage name: (identifier) @keyword)

((identifier) @variable.builtin (#eq? @variable.builtin "self"))
((identifier) @type.builtin (#eq? @type.builtin "Self"))

; Tokens

[$KEYWORDS] @keyword
"fn" @keyword.function
["import" "from" "as"] @keyword.import
["if" "else" "switch" "case" "default"] @keyword.conditional
["for" "while" "break" "continue"] @keyword.repeat
["return" "discard"] @keyword.return
(for_statement "in" @keyword.repeat)
(impl_declaration "for" @keyword)

[$OPERATORS] @operator
(wildcard) @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":" "."] @punctuation.delimiter
(ternary_expression ":" @operator)

(boolean) @boolean
(number) @number
(string) @string
[(line_comment) (block_comment)] @comment
(documentation) @comment.documentation
