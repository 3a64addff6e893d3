"""Clustering the collection, keeping that current, and looking at the result."""
