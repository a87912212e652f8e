"""`NonSemantic.Shader.DebugInfo.100`, from which a debugger shows variables and the call stack. Only `-g` loads it."""
