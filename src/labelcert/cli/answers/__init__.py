"""Bringing answers into the ledger, and taking them back."""
