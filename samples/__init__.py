"""A complete fictional tender, shipped for `bidproof demo` and `bidproof init --sample`."""
