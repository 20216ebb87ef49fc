"""The loop replayed on fully labelled data, with no warehouse."""
