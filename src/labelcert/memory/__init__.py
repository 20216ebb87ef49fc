"""The package's SQL stages on arrays, under the same engine. `Study` and the simulator run on them."""
