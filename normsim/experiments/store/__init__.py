"""A run on disk: its tables, the identity of its episodes, and the older formats."""
