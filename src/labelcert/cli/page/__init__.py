"""The page on loopback where people answer the queue."""
