"""What the commands print: a summary, an estimate, a bar of progress, advice on power."""
