"""The language server. Each feature is a function of the workspace and a request, in a file of its own."""
