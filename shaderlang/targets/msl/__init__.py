"""The Metal Shading Language."""
