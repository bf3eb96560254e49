"""Rebuilds the prose reader's classifier. Not part of the installed product."""
