"""Carry out a plan: find what is stored, hand the rest to workers, keep what they return."""
