"""`ensembench stats`."""

from argparse import Namespace

from ensembench.stats.command import run_stats


def main(options: Namespace) -> int:
    run_stats(options.scores, options.control, options.json, metric=options.metric)
    return 0
