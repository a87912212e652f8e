"""Facts about a whole program: what each entry point reaches, and the numbers that the host binds things by."""
