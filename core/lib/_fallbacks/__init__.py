"""Standard modules that yield to a file of their name on the path, which a program may already have."""
