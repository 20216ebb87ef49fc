"""The `labelcert` command."""
