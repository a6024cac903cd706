"""What a reader gets of a stored run: DataFrames, the page, figures and the terminal."""
