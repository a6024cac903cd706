"""The figures, tables and transcripts of the setting `companion`."""
