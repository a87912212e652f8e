"""What a host needs to know of a shader: as JSON, and as C, Rust or Python made from that JSON."""
