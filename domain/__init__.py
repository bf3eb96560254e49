"""The schema, the catalogue and the sums that every stage shares."""
