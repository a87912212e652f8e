; Whole declarations and statements, since a brace is on a line of its own, which says nothing when folded.
[
  (module_declaration)
  (struct_declaration)
  (external_declaration)
  (enum_declaration)
  (interface_declaration)
  (impl_declaration)
  (pipeline_declaration)
  (stage)
  (function_declaration)
  (if_declaration)
  (if_statement)
  (for_statement)
  (while_statement)
  (switch_statement)
  (case)
  (block_comment)
  (import_declaration)+
] @fold

(block (block) @fold)
