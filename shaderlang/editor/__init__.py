"""What editors use: the Pygments lexer and the language server."""
