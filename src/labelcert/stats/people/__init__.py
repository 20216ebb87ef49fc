"""The model against people, and people against each other. docs/methods/people.md gives the methods."""
