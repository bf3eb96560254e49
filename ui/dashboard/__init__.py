"""The dashboard. Pages only lay out what the application layer has worked out."""
