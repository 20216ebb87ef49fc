"""Certify machine labels and report true rates from a blind random sample."""

__version__ = "0.2.0"
