"""Selective risk: tests of confidence thresholds. docs/methods/selective-risk.md gives the method."""
