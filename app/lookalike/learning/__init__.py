"""Distance metrics learned from relevance feedback."""
