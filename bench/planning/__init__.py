"""From the command line and YAML files to a checked plan. Nothing is fitted here."""
