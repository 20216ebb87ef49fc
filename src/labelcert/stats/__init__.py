"""The statistics: arrays in, small result objects out. Nothing here knows of contracts, tables or sentences."""
