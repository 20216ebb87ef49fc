"""Frames, looks, the budget and the queue. dbt's Python models and the in-memory backend call the same stages."""
