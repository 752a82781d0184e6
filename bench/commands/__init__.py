"""The commands, and the parts that they share. `cli` imports only the one that is asked for."""
