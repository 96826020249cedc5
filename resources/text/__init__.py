"""Text normalisation and answer matching."""
