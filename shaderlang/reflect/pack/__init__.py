"""The pack: one file with all the outputs of a build. docs/pack.md gives its format."""
