"""The two papers: what they print and claim, and how a run is set beside that."""
