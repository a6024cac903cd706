"""The figures and transcripts of the setting `population`."""
