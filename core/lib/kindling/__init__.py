"""The run time: what the operations of RPython are made of. README.md has the conventions."""
