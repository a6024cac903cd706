"""Posts on a case as acts: reading one from text, and putting one into words."""
