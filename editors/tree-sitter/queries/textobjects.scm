[(function_declaration) (function_prototype) (stage)] @function.outer
(function_declaration body: (block "{" _+ @function.inner "}"))
(stage body: (block "{" _+ @function.inner "}"))

[
  (struct_declaration)
  (external_declaration)
  (enum_declaration)
  (interface_declaration)
  (impl_declaration)
  (pipeline_declaration)
] @class.outer
(fields "{" _+ @class.inner "}")
(enumerators "{" _+ @class.inner "}")
(requirements "{" _+ @class.inner "}")
(members "{" _+ @class.inner "}")
(stages "{" _+ @class.inner "}")

(parameters ((parameter) @parameter.inner @parameter.outer . ","? @parameter.outer))
(generic_parameters ((_) @parameter.inner @parameter.outer . ","? @parameter.outer))
(arguments ((_) @parameter.inner @parameter.outer . ","? @parameter.outer))

[(line_comment) (documentation) (block_comment)] @comment.inner
[(line_comment)+ (documentation)+ (block_comment)] @comment.outer
