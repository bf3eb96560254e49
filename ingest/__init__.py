"""Vendors' files in, one `Bid` out."""
