"""Hydra config groups, and the figures that the papers print."""
