; Made by editors/generate.py from editors/tree-sitter/queries/textobjects.scm; change that instead.

[(function_declaration) (function_prototype) (stage)] @function.around
(function_declaration body: (block "{" _+ @function.inside "}"))
(stage body: (block "{" _+ @function.inside "}"))

[
  (struct_declaration)
  (external_declaration)
  (enum_declaration)
  (interface_declaration)
  (impl_declaration)
  (pipeline_declaration)
] @class.around
(fields "{" _+ @class.inside "}")
(enumerators "{" _+ @class.inside "}")
(requirements "{" _+ @class.inside "}")
(members "{" _+ @class.inside "}")
(stages "{" _+ @class.inside "}")

(parameters ((parameter) @parameter.inside @parameter.around . ","? @parameter.around))
(generic_parameters ((_) @parameter.inside @parameter.around . ","? @parameter.around))
(arguments ((_) @parameter.inside @parameter.around . ","? @parameter.around))

[(line_comment) (documentation) (block_comment)] @comment.inside
[(line_comment)+ (documentation)+ (block_comment)] @comment.around
