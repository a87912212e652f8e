// The syntax of SL for tree-sitter. It accepts what grammar/sl.lark accepts, and no more; the tests compare the two.
// After a change, run `python editors/tree-sitter/generate.py`.

/** The binary operators, loosest first. */
const BINARY = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"].map((row) => row.split(" "));
const ASSIGNMENTS = "= += -= *= /= %= &= |= ^= <<= >>= &&= ||=".split(" ");
/** The other keywords are names wherever they cannot be keywords. */
const RESERVED = `alias as break const const_select continue discard else external false fn for from if import in inout
  let module option out return struct switch true while`.split(/\s+/);
const PRECEDENCE = { ternary: 1, binary: 2, postfix: 2 + BINARY.length };

/** The generator warns of a `choice` of one. */
const anyOf = (rules) => (rules.length > 1 ? choice(...rules) : rules[0]);
const separated = (item, separator) => seq(item, repeat(seq(separator, item)));
const list = (item) => seq(separated(item, ","), optional(","));
const braced = (item) => seq("{", repeat(item), "}");
const attributed = ($, ...rest) => seq(optional($._attributes), ...rest);

const name = ($) => field("name", $._name);
const typed = ($) => seq(":", field("type", $.type));
const valued = ($) => seq("=", field("value", $._expression));
const condition = ($) => seq("(", field("condition", $._expression), ")");
const body = (rule) => field("body", rule);
const signature = ($) =>
  attributed($, "fn", name($), optional($.generic_parameters), $.parameters, optional($.result));

/** An `else` belongs to the nearest `if`. */
const conditional = ($, arm) =>
  prec.right(seq("if", condition($), field("consequence", arm), optional(seq("else", field("alternative", arm)))));

// These take their leftmost operand as an argument, since a statement's must start with a name.

const ternary = ($, first) =>
  prec.right(
    PRECEDENCE.ternary,
    seq(field("condition", first), "?", field("consequence", $._expression), ":", field("alternative", $._expression)),
  );
const binary = ($, first) =>
  choice(
    ...BINARY.map((operators, level) =>
      prec.left(
        PRECEDENCE.binary + level,
        seq(field("left", first), field("operator", anyOf(operators)), field("right", $._expression)),
      ),
    ),
  );
const member = ($, first) => seq(field("value", first), ".", field("member", $._name));
const call = ($, first) => seq(field("function", first), $.arguments);
/** A `[` after the head of a `for` is an index, not an attribute of the body. */
const index = ($, first) => prec(PRECEDENCE.postfix, seq(field("value", first), $.indices));

module.exports = grammar({
  name: "sl",

  word: ($) => $.identifier,
  externals: ($) => [$.block_comment],
  extras: ($) => [/[ \t\r\n]/, $.line_comment, $.documentation, $.block_comment],
  reserved: { global: (_) => [...RESERVED, "case", "default"] },

  rules: {
    source_file: ($) => repeat($._declaration),

    // Declarations

    _declaration: ($) =>
      choice(
        $.module_header,
        $.module_declaration,
        $.import_declaration,
        $.option_declaration,
        $.option_setting,
        $.struct_declaration,
        $.external_declaration,
        $.enum_declaration,
        $.interface_declaration,
        $.impl_declaration,
        $.shared_declaration,
        $.pipeline_declaration,
        $.pipeline_instance,
        $.const_if_declaration,
        $.directive,
        $._member,
        $.function_prototype,
        $.let_declaration,
      ),

    module_header: ($) => attributed($, "module", optional($.path), ";"),
    module_declaration: ($) => attributed($, "module", $.path, body($.declarations)),
    declarations: ($) => braced($._declaration),
    path: ($) => separated($._name, "."),

    import_declaration: ($) =>
      attributed($, "import", choice(seq(list($.import_item), "from", field("module", $.path)), $.import_item), ";"),
    import_item: ($) => seq(choice($.wildcard, $.path), optional(seq("as", name($)))),
    wildcard: (_) => "*",

    option_declaration: ($) => attributed($, "option", name($), typed($), optional(valued($)), ";"),
    option_setting: ($) => attributed($, "option", name($), valued($), ";"),
    alias_declaration: ($) => attributed($, "alias", name($), "=", field("value", $.type), ";"),
    const_declaration: ($) => attributed($, "const", name($), optional(typed($)), valued($), ";"),
    let_declaration: ($) => attributed($, "let", name($), choice(typed($), seq(optional(typed($)), valued($))), ";"),
    shared_declaration: ($) => attributed($, "shared", name($), typed($), ";"),
    directive: ($) => attributed($, field("name", $.identifier), $.arguments, ";"),

    struct_declaration: ($) => attributed($, "struct", name($), optional($.generic_parameters), body($.fields)),
    external_declaration: ($) => attributed($, "external", optional(name($)), body($.fields)),
    fields: ($) => seq("{", optional(list($.field)), "}"),
    field: ($) => attributed($, name($), typed($), optional(valued($))),

    enum_declaration: ($) => attributed($, "enum", name($), body($.enumerators)),
    enumerators: ($) => seq("{", optional(list($.enumerator)), "}"),
    enumerator: ($) => seq(name($), optional(valued($))),

    interface_declaration: ($) => attributed($, "interface", name($), body($.requirements)),
    requirements: ($) => braced(choice($._member, $.function_prototype, $.required_const, $.required_alias)),
    required_const: ($) => attributed($, "const", name($), typed($), ";"),
    required_alias: ($) => attributed($, "alias", name($), ";"),

    impl_declaration: ($) => attributed($, "impl", $.type, optional(seq("for", $.type)), body($.members)),
    members: ($) => braced($._member),
    _member: ($) => choice($.function_declaration, $.const_declaration, $.alias_declaration),

    pipeline_declaration: ($) =>
      attributed($, "pipeline", name($), optional($.generic_parameters), $.parameters, body($.stages)),
    pipeline_instance: ($) => attributed($, "pipeline", name($), "=", field("value", $.type), ";"),
    stages: ($) => braced($.stage),
    stage: ($) => attributed($, name($), optional($.parameters), optional($.result), body($.block)),

    const_if_declaration: ($) => attributed($, "const", $.if_declaration),
    if_declaration: ($) => conditional($, $._guarded),
    _guarded: ($) => choice($._declaration, $.declarations, $.if_declaration),

    function_declaration: ($) => seq(signature($), body($.block)),
    function_prototype: ($) => seq(signature($), ";"),
    generic_parameters: ($) => seq("[", list(choice($.type_parameter, $.const_parameter)), "]"),
    type_parameter: ($) => seq(name($), optional(seq(":", field("bound", $.type)))),
    const_parameter: ($) => seq("const", name($), typed($)),
    parameters: ($) => seq("(", optional(list($.parameter)), ")"),
    parameter: ($) => attributed($, optional($.mode), name($), optional(seq(typed($), optional(valued($))))),
    mode: (_) => choice("in", "out", "inout"),
    result: ($) => seq("->", attributed($, choice(field("type", $.type), seq("(", ")")))),
    type: ($) => $._expression,

    _attributes: ($) => repeat1($.attributes),
    attributes: ($) => seq("[", optional(list($.attribute)), "]"),
    attribute: ($) => seq(name($), optional($.arguments)),

    // Statements

    block: ($) => braced($._statement),

    _statement: ($) =>
      choice(
        $.block,
        $.let_declaration,
        $.const_declaration,
        $.if_statement,
        $.const_if_statement,
        $.while_statement,
        $.for_statement,
        $.switch_statement,
        $.return_statement,
        $.jump_statement,
        $.expression_statement,
        $.assignment_statement,
      ),

    if_statement: ($) => conditional($, $._statement),
    const_if_statement: ($) => attributed($, "const", $.if_statement),
    while_statement: ($) => attributed($, "while", condition($), body($._statement)),
    for_statement: ($) =>
      attributed($, "for", name($), "in", field("values", choice($._expression, $.range)), body($._statement)),
    range: ($) =>
      seq(
        field("start", $._expression),
        "->",
        field("end", $._expression),
        optional(seq(":", field("step", $._expression))),
      ),
    switch_statement: ($) => seq("switch", condition($), body($.cases)),
    cases: ($) => braced($.case),
    case: ($) => seq(choice(seq("case", list($._expression)), "default"), ":", body($.block)),
    return_statement: ($) => seq("return", optional($._expression), ";"),
    jump_statement: (_) => seq(choice("break", "continue", "discard"), ";"),
    expression_statement: ($) => seq($._named_expression, ";"),
    assignment_statement: ($) =>
      seq(field("left", $._named_postfix), field("operator", anyOf(ASSIGNMENTS)), field("right", $._expression), ";"),

    // Expressions

    _expression: ($) => choice($._unary, $.binary_expression, $.ternary_expression),
    _unary: ($) => prec.right(choice($._postfix, $.unary_expression)),
    _postfix: ($) =>
      choice(
        $._name,
        $.number,
        $.string,
        $.boolean,
        $.parenthesized_expression,
        $.const_select_expression,
        $.member_expression,
        $.index_expression,
        $.call_expression,
      ),

    ternary_expression: ($) => ternary($, $._expression),
    binary_expression: ($) => binary($, $._expression),
    unary_expression: ($) => seq(field("operator", choice("-", "+", "!", "~")), field("operand", $._unary)),
    member_expression: ($) => member($, $._postfix),
    index_expression: ($) => index($, $._postfix),
    call_expression: ($) => call($, $._postfix),
    parenthesized_expression: ($) => seq("(", $._expression, ")"),
    const_select_expression: ($) => seq("const_select", $.arguments),

    indices: ($) => prec(PRECEDENCE.postfix, seq("[", list($._expression), "]")),
    arguments: ($) => seq("(", optional(list(choice($._expression, $.moded_argument, $.named_argument))), ")"),
    moded_argument: ($) => seq($.mode, field("value", $._expression)),
    named_argument: ($) => seq(name($), ":", optional($.mode), field("value", $._expression)),

    // A statement starts with a name, which is how the head of an unbraced `for` ends.

    _named_expression: ($) =>
      choice(
        $._named_postfix,
        alias($._named_binary, $.binary_expression),
        alias($._named_ternary, $.ternary_expression),
      ),
    _named_postfix: ($) =>
      choice(
        $._name,
        alias($._named_member, $.member_expression),
        alias($._named_index, $.index_expression),
        alias($._named_call, $.call_expression),
      ),
    _named_ternary: ($) => ternary($, $._named_expression),
    _named_binary: ($) => binary($, $._named_expression),
    _named_member: ($) => member($, $._named_postfix),
    _named_index: ($) => index($, $._named_postfix),
    _named_call: ($) => call($, $._named_postfix),

    // Any name but a directive's may be one of these words.
    _name: ($) => choice($.identifier, alias("case", $.identifier), alias("default", $.identifier)),

    // Tokens

    identifier: (_) => /[A-Za-z_][A-Za-z0-9_]*/,
    boolean: (_) => choice("true", "false"),
    number: (_) =>
      token(
        choice(
          /0[xX]_*[0-9a-fA-F][0-9a-fA-F_]*u?/,
          /0[bB]_*[01][01_]*u?/,
          /([0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][+-]?[0-9]+)?f?/,
          /[0-9][0-9_]*([eE][+-]?[0-9]+f?|u)?/,
        ),
      ),
    // One token, so that no comment or line end can come between its parts.
    string: (_) => /"([^"\\\r\n]|\\[nrt"\\])*"/,
    documentation: (_) => token(prec(1, /\/\/\/[^\r\n]*/)),
    line_comment: (_) => /\/\/[^\r\n]*/,
  },
});
