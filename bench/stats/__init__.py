"""Tests that compare algorithms: over data sets by rank, and on one data set by its splits."""

ALPHA = 0.05
