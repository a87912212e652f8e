"""The checker of expressions, which includes the expressions that name types."""
