"""Other tools on the same data. Each is installed apart, and none of their code is in this project."""

LEVEL = 0.1
"""One minus the confidence, for every tool."""
