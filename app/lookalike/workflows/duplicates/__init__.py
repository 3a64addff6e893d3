"""Searching the collection for copies, and reviewing them."""
