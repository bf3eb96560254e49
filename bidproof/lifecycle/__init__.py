"""Before and after the bids: sizing, the response form, questions, revisions, acceptance and the archive."""
