refused: 52:6: WGSL has no `early_fragment_tests`
refused: 58:24: WGSL has no atomics on images
