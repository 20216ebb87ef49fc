"""The queue and the answers in the formats of annotation tools."""
