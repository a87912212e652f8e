"""What the text targets share: a backend, a printer, a namer, slots, and the features that a target may lack."""
