"""The checker's queries about what stands at the top level of a module."""
