"""What the writers of the host languages share: the types and constants to define, and their names."""
