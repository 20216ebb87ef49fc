"""A certificate with its evidence, and the check of one. docs/bundles.md describes the format."""
