"""The sample tender, which `bidproof demo` copies. Everything in it is fictional."""
