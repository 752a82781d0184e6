"""A benchmark harness for ensemble classifiers."""
