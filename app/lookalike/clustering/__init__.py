"""Collaborative clustering, and the collection as a map."""
