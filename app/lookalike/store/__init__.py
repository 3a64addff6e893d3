"""Tables, queries, and the files under the data directory."""
