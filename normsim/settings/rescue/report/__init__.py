"""The pooled scores and transcripts of the setting `rescue`."""
