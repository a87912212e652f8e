"""The validators and drivers that judge our output. They share no code with the compiler."""
