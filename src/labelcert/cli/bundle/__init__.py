"""A certificate with its evidence, and the check of one. docs/certificates.md describes the format."""
