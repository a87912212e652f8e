"""The host languages, apart from their writers: a build checks these names even when it generates no host code."""

#: Each language has a module of its name in this package, and this extension for its file.
LANGUAGES = {"c": "h", "rust": "rs", "python": "py", "typescript": "ts"}
