"""Corrected rates: the sampling design, estimates and intervals. docs/methods/rates.md gives the method."""
