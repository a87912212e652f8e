" Vim syntax for SL. Made by editors/generate.py; change that instead.

if exists("b:current_syntax")
  finish
endif

syntax keyword slControl break continue discard else for if return switch while
syntax keyword slKeyword alias as const const_select external fn from import in inout let module option out struct
syntax keyword slBoolean false true
syntax keyword slSelf Self self
syntax keyword slType Float Integer Number acceleration_structure array atomic block bool bvec2 bvec3 bvec4
syntax keyword slType comparison_state depth_sampled1D depth_sampled1D_array depth_sampled2D
syntax keyword slType depth_sampled2D_array depth_sampled2D_ms depth_sampled2D_ms_array depth_sampled_cube
syntax keyword slType depth_sampled_cube_array depth_sampler1D depth_sampler1D_array depth_sampler2D
syntax keyword slType depth_sampler2D_array depth_sampler2D_ms depth_sampler2D_ms_array depth_sampler_cube
syntax keyword slType depth_sampler_cube_array dyn_array f16 f32 f64 i16 i32 i64 i8 input_attachment
syntax keyword slType input_attachment_ms ivec2 ivec3 ivec4 mat2 mat2x2 mat2x3 mat2x4 mat3 mat3x2 mat3x3 mat3x4
syntax keyword slType mat4 mat4x2 mat4x3 mat4x4 mesh_output ptr push_constant ray_query sampled1D
syntax keyword slType sampled1D_array sampled2D sampled2D_array sampled2D_ms sampled2D_ms_array sampled3D
syntax keyword slType sampled_cube sampled_cube_array sampler1D sampler1D_array sampler2D sampler2D_array
syntax keyword slType sampler2D_ms sampler2D_ms_array sampler3D sampler_cube sampler_cube_array sampler_state
syntax keyword slType shader_record storage storage_texel_buffer stream task_payload texel_buffer texture1D
syntax keyword slType texture1D_array texture2D texture2D_array texture2D_ms texture2D_ms_array texture3D
syntax keyword slType texture_cube texture_cube_array u16 u32 u64 u8 uniform uvec2 uvec3 uvec4 vec2 vec3 vec4
syntax keyword slConstant coherent r11f_g11f_b10f r16 r16_snorm r16f r16i r16ui r32f r32i r32ui r8 r8_snorm r8i r8ui
syntax keyword slConstant ray_flags readonly readwrite rg16 rg16_snorm rg16f rg16i rg16ui rg32f rg32i rg32ui rg8
syntax keyword slConstant rg8_snorm rg8i rg8ui rgb10_a2 rgb10_a2ui rgba16 rgba16_snorm rgba16f rgba16i rgba16ui
syntax keyword slConstant rgba32f rgba32i rgba32ui rgba8 rgba8_snorm rgba8i rgba8ui writeonly

" Of the patterns that match at one place, the last wins.
syntax match slOperator /\V&&=\|<<=\|>>=\|||=\|!=\|%=\|&&\|&=\|*=\|+=\|-=\|->\|\/=\|<<\|<=\|==\|>=\|>>\|^=\||=\|||\|!\|%\|&\|*\|+\|-\|\/\|<\|=\|>\|?\|^\||\|~/
syntax match slFunction /\v<\h\w*\ze\s*\(/
syntax match slIntrinsic /\v<%(abs|accept_hit_and_end|acos|acosh|add_carry|all|any|asin|asinh|assert|assert_eq|assert_near|atan|atan2|atanh|begin_interlock|bitcast|call_shader|ceil|clamp|clock|const_assert|cos|cosh|count_ones|cross|ddx|ddxcoarse|ddxfine|ddy|ddycoarse|ddyfine|debug_print|deg2rad|determinant|distance|dot|end_interlock|exp|exp2|extract_bits|faceforward|first_leading_bit|first_trailing_bit|floor|fma|fract|frexp|fwidth|fwidthcoarse|fwidthfine|ignore_hit|insert_bits|interpolate_at_centroid|interpolate_at_offset|interpolate_at_sample|inverse|isinf|isnan|launch_meshes|ldexp|length|lerp|log|log2|max|memory_fence|min|modf|mul_extended|nclamp|nmax|nmin|non_uniform|normalize|not|outer_product|pack_double2x32|pack_half2x16|pack_snorm2x16|pack_snorm4x8|pack_unorm2x16|pack_unorm4x8|pow|rad2deg|reflect|refract|report_hit|reverse_bits|round|roundeven|rsqrt|saturate|select|sign|sin|sinh|smoothstep|sqrt|step|storage_barrier|sub_borrow|subgroup_add|subgroup_all|subgroup_all_equal|subgroup_and|subgroup_any|subgroup_ballot|subgroup_ballot_bit_count|subgroup_ballot_bit_extract|subgroup_ballot_exclusive_bit_count|subgroup_ballot_find_lsb|subgroup_ballot_find_msb|subgroup_ballot_inclusive_bit_count|subgroup_barrier|subgroup_broadcast|subgroup_broadcast_first|subgroup_clustered_add|subgroup_clustered_and|subgroup_clustered_max|subgroup_clustered_min|subgroup_clustered_mul|subgroup_clustered_or|subgroup_clustered_xor|subgroup_elect|subgroup_exclusive_add|subgroup_exclusive_and|subgroup_exclusive_max|subgroup_exclusive_min|subgroup_exclusive_mul|subgroup_exclusive_or|subgroup_exclusive_xor|subgroup_inclusive_add|subgroup_inclusive_and|subgroup_inclusive_max|subgroup_inclusive_min|subgroup_inclusive_mul|subgroup_inclusive_or|subgroup_inclusive_xor|subgroup_inverse_ballot|subgroup_max|subgroup_min|subgroup_mul|subgroup_or|subgroup_quad_broadcast|subgroup_quad_swap_diagonal|subgroup_quad_swap_horizontal|subgroup_quad_swap_vertical|subgroup_shuffle|subgroup_shuffle_down|subgroup_shuffle_up|subgroup_shuffle_xor|subgroup_xor|tan|tanh|transpose|trunc|unpack_double2x32|unpack_half2x16|unpack_snorm2x16|unpack_snorm4x8|unpack_unorm2x16|unpack_unorm4x8|workgroup_barrier|workgroup_fence|workgroup_uniform_load)>\ze\s*\(|<bitcast>/
syntax match slFunction /\v%(<fn\s+)@20<=\h\w*/
syntax match slTypeName /\v%(<%(alias|enum|interface|pipeline|struct)>\s+)@20<=\h\w*/
syntax match slType /\v<%(shared)>\ze\[/
syntax match slKeyword /\v<%(enum|impl|interface|pipeline|shared)>\ze\s+%(%(as|from|in)>)@!\h/
syntax match slKeyword /\v^\s*\zs<%(frag|vert)>\ze\s*%(\{|-\>|\(\s*\[|\/\/|$)/
syntax match slControl /\v<case\ze\s+%(%(as|from|in)>)@![-~]?[0-9A-Za-z_(]|<default\ze\s*:\s*%(\{|\/\/|$)/
syntax match slMember /\v\.\h\w*/ contains=slMethod
syntax match slMethod /\v\h\w*\ze\s*\(/ contained
syntax match slNumber /\v\w@1<!%(0[xX]_*[0-9a-fA-F][0-9a-fA-F_]*u?|0[bB]_*[01][01_]*u?|%([0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)%([eE][+-]?[0-9]+)?f?|[0-9][0-9_]*%([eE][+-]?[0-9]+f?|u)?)/
syntax region slString start=/"/ end=/"\|$/ contains=slEscape,@Spell
syntax match slEscape /\\[nrt"\\]/ contained

" A `;` or a brace ends attributes that are still being typed.
syntax region slAttributes start=/\v[0-9A-Za-z_)\]]@1<!\[\ze\s*%(<%(aliased|allow|alpha_to_coverage|attachment_index|author|auto_binding|binding|blend|blend_index|builtin|capability|capped|coherent|component|cond|constant_id|cull|depth_bias|depth_clamp|depth_store|depth_test|depth_write|derivatives|desc|domain|dynamic|early_discard|early_fragment_tests|entry|export|extension|feature|format|front_face|hit_attribute|host|input|interlock|interp|invariant|invocations|layout|license|location|max_primitives|max_vertices|mediump|meta|nzsl_version|offset|operator|output|output_vertices|patch|per_instance|per_primitive|per_vertex|point_mode|polygon_mode|precise|pure|requires|row_major|sealed|set|spacing|spirv|stages|stencil|stencil_back|stride|tag|test|topology|uninitialized|unroll|values|winding|workgroup)>|$)/
      \ end=/\v\]\[@!|\ze[;{}]/ contains=slAttribute,slArguments,slComment,slBlockComment
syntax match slAttribute /\h\w*/ contained
syntax region slArguments matchgroup=slParenthesis start=/(/ end=/)\|\ze[;{}]/ contained
      \ contains=ALLBUT,slAttribute,slMethod,slEscape

syntax match slComment "//.*" contains=@Spell
syntax match slDocumentation "///.*" contains=@Spell
syntax region slBlockComment matchgroup=slBlockComment start="/\*" end="\*/" contains=slBlockComment,@Spell
" Comments nest, so no later line tells how deep it is.
syntax sync fromstart

highlight default link slControl Statement
highlight default link slKeyword Keyword
highlight default link slBoolean Boolean
highlight default link slSelf Special
highlight default link slType Type
highlight default link slTypeName Type
highlight default link slConstant Constant
highlight default link slIntrinsic Special
highlight default link slFunction Function
highlight default link slAttribute PreProc
highlight default link slNumber Number
highlight default link slString String
highlight default link slEscape SpecialChar
highlight default link slOperator Operator
highlight default link slComment Comment
highlight default link slBlockComment Comment
highlight default link slDocumentation SpecialComment
highlight default link slMethod Function

let b:current_syntax = "sl"
