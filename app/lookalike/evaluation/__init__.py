"""Measures, simulated users and reports."""
