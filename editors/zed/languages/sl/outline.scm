(module_declaration "module" @context (path) @name) @item
(option_declaration "option" @context name: (_) @name) @item
(struct_declaration "struct" @context name: (_) @name) @item
(enum_declaration "enum" @context name: (_) @name) @item
(interface_declaration "interface" @context name: (_) @name) @item
(impl_declaration "impl" @context (type) @name ("for" @context (type) @name)?) @item
(pipeline_declaration "pipeline" @context name: (_) @name) @item
(pipeline_instance "pipeline" @context name: (_) @name) @item
(function_declaration "fn" @context name: (_) @name) @item
(function_prototype "fn" @context name: (_) @name) @item
(stage name: (_) @name) @item
(field name: (_) @name) @item
(enumerator name: (_) @name) @item
