refused: 34:5: WGSL has no ray queries
