"""`python -m ensembench` is the `ensembench` command."""

from ensembench.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
