refused: 66:32: HLSL has no builtin `workgroup_count`
