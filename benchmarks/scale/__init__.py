"""Lookalike at a thousand to a million pictures. docs/scale.md gives the method."""
