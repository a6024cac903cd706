"""A study before it is played: its spec, its grid, its claims and its plan."""
