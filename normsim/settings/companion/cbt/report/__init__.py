"""What the guide `cbt` adds to the report of a `companion` run."""
