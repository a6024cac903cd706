"""The figures that any run gets, and the parts from which a setting draws its own."""
