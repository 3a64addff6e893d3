"""Image search that learns from relevance feedback."""
