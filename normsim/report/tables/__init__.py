"""Tables for a reader, which the page, the terminal and LaTeX all show."""
