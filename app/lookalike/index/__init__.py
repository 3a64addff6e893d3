"""Nearest neighbours, and refinement by marks."""
