"""Getting data out and in. An export is a stream of chunks, so its size does not matter."""
