; Made by editors/generate.py from editors/tree-sitter/highlights.in.scm; change that instead.

; Of the patterns that match one node, the last wins.

(identifier) @variable
((identifier) @type.builtin (#any-of? @type.builtin
  "Float" "Integer" "Number" "acceleration_structure" "array" "atomic" "block" "bool" "bvec2" "bvec3" "bvec4"
  "comparison_state" "depth_sampled1D" "depth_sampled1D_array" "depth_sampled2D" "depth_sampled2D_array"
  "depth_sampled2D_ms" "depth_sampled2D_ms_array" "depth_sampled_cube" "depth_sampled_cube_array" "depth_sampler1D"
  "depth_sampler1D_array" "depth_sampler2D" "depth_sampler2D_array" "depth_sampler2D_ms" "depth_sampler2D_ms_array"
  "depth_sampler_cube" "depth_sampler_cube_array" "dyn_array" "f16" "f32" "f64" "i16" "i32" "i64" "i8"
  "input_attachment" "input_attachment_ms" "ivec2" "ivec3" "ivec4" "mat2" "mat2x2" "mat2x3" "mat2x4" "mat3" "mat3x2"
  "mat3x3" "mat3x4" "mat4" "mat4x2" "mat4x3" "mat4x4" "mesh_output" "ptr" "push_constant" "ray_query" "sampled1D"
  "sampled1D_array" "sampled2D" "sampled2D_array" "sampled2D_ms" "sampled2D_ms_array" "sampled3D" "sampled_cube"
  "sampled_cube_array" "sampler1D" "sampler1D_array" "sampler2D" "sampler2D_array" "sampler2D_ms" "sampler2D_ms_array"
  "sampler3D" "sampler_cube" "sampler_cube_array" "sampler_state" "shader_record" "storage" "storage_texel_buffer"
  "stream" "task_payload" "texel_buffer" "texture1D" "texture1D_array" "texture2D" "texture2D_array" "texture2D_ms"
  "texture2D_ms_array" "texture3D" "texture_cube" "texture_cube_array" "u16" "u32" "u64" "u8" "uniform" "uvec2"
  "uvec3" "uvec4" "vec2" "vec3" "vec4"))
((identifier) @constant.builtin (#any-of? @constant.builtin
  "coherent" "r11f_g11f_b10f" "r16" "r16_snorm" "r16f" "r16i" "r16ui" "r32f" "r32i" "r32ui" "r8" "r8_snorm" "r8i"
  "r8ui" "ray_flags" "readonly" "readwrite" "rg16" "rg16_snorm" "rg16f" "rg16i" "rg16ui" "rg32f" "rg32i" "rg32ui"
  "rg8" "rg8_snorm" "rg8i" "rg8ui" "rgb10_a2" "rgb10_a2ui" "rgba16" "rgba16_snorm" "rgba16f" "rgba16i" "rgba16ui"
  "rgba32f" "rgba32i" "rgba32ui" "rgba8" "rgba8_snorm" "rgba8i" "rgba8ui" "writeonly"))

; A type is an expression, known only by its place.
(type (identifier) @type)
(type (member_expression value: (identifier) @namespace))
(type (index_expression value: (identifier) @type))
(type (index_expression (indices . (identifier) @type)))
(member_expression member: (identifier) @variable.other.member)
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
] (#any-of? @function.builtin
  "abs" "accept_hit_and_end" "acos" "acosh" "add_carry" "all" "any" "asin" "asinh" "assert" "assert_eq" "assert_near"
  "atan" "atan2" "atanh" "begin_interlock" "bitcast" "call_shader" "ceil" "clamp" "clock" "const_assert" "cos" "cosh"
  "count_ones" "cross" "ddx" "ddxcoarse" "ddxfine" "ddy" "ddycoarse" "ddyfine" "debug_print" "deg2rad" "determinant"
  "distance" "dot" "end_interlock" "exp" "exp2" "extract_bits" "faceforward" "first_leading_bit" "first_trailing_bit"
  "floor" "fma" "fract" "frexp" "fwidth" "fwidthcoarse" "fwidthfine" "ignore_hit" "insert_bits"
  "interpolate_at_centroid" "interpolate_at_offset" "interpolate_at_sample" "inverse" "isinf" "isnan" "launch_meshes"
  "ldexp" "length" "lerp" "log" "log2" "max" "memory_fence" "min" "modf" "mul_extended" "nclamp" "nmax" "nmin"
  "non_uniform" "normalize" "not" "outer_product" "pack_double2x32" "pack_half2x16" "pack_snorm2x16" "pack_snorm4x8"
  "pack_unorm2x16" "pack_unorm4x8" "pow" "rad2deg" "reflect" "refract" "report_hit" "reverse_bits" "round" "roundeven"
  "rsqrt" "saturate" "select" "sign" "sin" "sinh" "smoothstep" "sqrt" "step" "storage_barrier" "sub_borrow"
  "subgroup_add" "subgroup_all" "subgroup_all_equal" "subgroup_and" "subgroup_any" "subgroup_ballot"
  "subgroup_ballot_bit_count" "subgroup_ballot_bit_extract" "subgroup_ballot_exclusive_bit_count"
  "subgroup_ballot_find_lsb" "subgroup_ballot_find_msb" "subgroup_ballot_inclusive_bit_count" "subgroup_barrier"
  "subgroup_broadcast" "subgroup_broadcast_first" "subgroup_clustered_add" "subgroup_clustered_and"
  "subgroup_clustered_max" "subgroup_clustered_min" "subgroup_clustered_mul" "subgroup_clustered_or"
  "subgroup_clustered_xor" "subgroup_elect" "subgroup_exclusive_add" "subgroup_exclusive_and" "subgroup_exclusive_max"
  "subgroup_exclusive_min" "subgroup_exclusive_mul" "subgroup_exclusive_or" "subgroup_exclusive_xor"
  "subgroup_inclusive_add" "subgroup_inclusive_and" "subgroup_inclusive_max" "subgroup_inclusive_min"
  "subgroup_inclusive_mul" "subgroup_inclusive_or" "subgroup_inclusive_xor" "subgroup_inverse_ballot" "subgroup_max"
  "subgroup_min" "subgroup_mul" "subgroup_or" "subgroup_quad_broadcast" "subgroup_quad_swap_diagonal"
  "subgroup_quad_swap_horizontal" "subgroup_quad_swap_vertical" "subgroup_shuffle" "subgroup_shuffle_down"
  "subgroup_shuffle_up" "subgroup_shuffle_xor" "subgroup_xor" "tan" "tanh" "transpose" "trunc" "unpack_double2x32"
  "unpack_half2x16" "unpack_snorm2x16" "unpack_snorm4x8" "unpack_unorm2x16" "unpack_unorm4x8" "workgroup_barrier"
  "workgroup_fence" "workgroup_uniform_load"))

([
  (type (identifier) @type.builtin)
  (type (index_expression value: (identifier) @type.builtin))
  (type (index_expression (indices . (identifier) @type.builtin)))
  (call_expression function: (identifier) @type.builtin)
  (call_expression function: (index_expression value: (identifier) @type.builtin))
] (#any-of? @type.builtin
  "Float" "Integer" "Number" "acceleration_structure" "array" "atomic" "block" "bool" "bvec2" "bvec3" "bvec4"
  "comparison_state" "depth_sampled1D" "depth_sampled1D_array" "depth_sampled2D" "depth_sampled2D_array"
  "depth_sampled2D_ms" "depth_sampled2D_ms_array" "depth_sampled_cube" "depth_sampled_cube_array" "depth_sampler1D"
  "depth_sampler1D_array" "depth_sampler2D" "depth_sampler2D_array" "depth_sampler2D_ms" "depth_sampler2D_ms_array"
  "depth_sampler_cube" "depth_sampler_cube_array" "dyn_array" "f16" "f32" "f64" "i16" "i32" "i64" "i8"
  "input_attachment" "input_attachment_ms" "ivec2" "ivec3" "ivec4" "mat2" "mat2x2" "mat2x3" "mat2x4" "mat3" "mat3x2"
  "mat3x3" "mat3x4" "mat4" "mat4x2" "mat4x3" "mat4x4" "mesh_output" "ptr" "push_constant" "ray_query" "sampled1D"
  "sampled1D_array" "sampled2D" "sampled2D_array" "sampled2D_ms" "sampled2D_ms_array" "sampled3D" "sampled_cube"
  "sampled_cube_array" "sampler1D" "sampler1D_array" "sampler2D" "sampler2D_array" "sampler2D_ms" "sampler2D_ms_array"
  "sampler3D" "sampler_cube" "sampler_cube_array" "sampler_state" "shader_record" "storage" "storage_texel_buffer"
  "stream" "task_payload" "texel_buffer" "texture1D" "texture1D_array" "texture2D" "texture2D_array" "texture2D_ms"
  "texture2D_ms_array" "texture3D" "texture_cube" "texture_cube_array" "u16" "u32" "u64" "u8" "uniform" "uvec2"
  "uvec3" "uvec4" "vec2" "vec3" "vec4"))

; These are keywords too, and are types only before a `[`.
(type (index_expression value: (identifier) @type.builtin) (#any-of? @type.builtin
  "shared"))

; Declared names

(path (identifier) @namespace)
(import_item name: (identifier) @namespace)
(external_declaration name: (identifier) @namespace)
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
(field name: (identifier) @variable.other.member)
(parameter name: (identifier) @variable.parameter)
(named_argument name: (identifier) @variable.parameter)
(attribute name: (identifier) @attribute)
(stage name: (identifier) @keyword)

((identifier) @variable.builtin (#eq? @variable.builtin "self"))
((identifier) @type.builtin (#eq? @type.builtin "Self"))

; Tokens

[
  "alias" "as" "break" "case" "const" "const_select" "continue" "default" "discard" "else" "enum" "external" "fn"
  "for" "from" "if" "impl" "import" "in" "inout" "interface" "let" "module" "option" "out" "pipeline" "return"
  "shared" "struct" "switch" "while"] @keyword
"fn" @keyword.function
["import" "from" "as"] @keyword.control.import
["if" "else" "switch" "case" "default"] @keyword.control.conditional
["for" "while" "break" "continue"] @keyword.control.repeat
["return" "discard"] @keyword.control.return
(for_statement "in" @keyword.control.repeat)
(impl_declaration "for" @keyword)

[
  "&&=" "<<=" ">>=" "||=" "!=" "%=" "&&" "&=" "*=" "+=" "-=" "->" "/=" "<<" "<=" "==" ">=" ">>" "^=" "|=" "||" "!" "%"
  "&" "*" "+" "-" "/" "<" "=" ">" "?" "^" "|" "~"] @operator
(wildcard) @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":" "."] @punctuation.delimiter
(ternary_expression ":" @operator)

(boolean) @constant.builtin.boolean
(number) @constant.numeric
(string) @string
[(line_comment) (block_comment)] @comment
(documentation) @comment.line.documentation
