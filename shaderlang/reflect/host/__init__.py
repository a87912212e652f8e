"""What the writers of C, Rust and Python share: the types and constants to define, and their names."""
