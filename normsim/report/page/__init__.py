"""The HTML page of a run, and its form for a notebook."""
