"""Sun and Pfahringer: bagging ensemble selection."""
