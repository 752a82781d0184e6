"""Time ensembench beside its peers, and write perf/results.csv and the tables of docs/speed.md."""

import argparse
import re
import sys
from collections.abc import Iterator
from datetime import date
from functools import cache, partial
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

from cases import COMMANDS, all_cases
from command_line import Bench
from measure import measure
from publish import describe_machine, record
from verdicts import Row, judge, judge_command


def run(names: list[str], folder: Path) -> Iterator[Row]:
    measured = cache(partial(measure, folder=folder))
    for case in all_cases():
        if case.name in names:
            yield judge(case, measured(case.ours), measured(case.other))
    bench = Bench(folder)
    for name, (line, limit) in COMMANDS.items():
        if name in names:
            try:
                seconds = bench.time(line, repeats=3).wall
            except CalledProcessError:
                seconds = None
            yield judge_command(name, line, seconds, limit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", default="", metavar="PATTERN", help="run the rows whose name has this regex"
    )
    parser.add_argument("--list", action="store_true", help="print the rows' names and stop")
    arguments = parser.parse_args()
    names = [*(case.name for case in all_cases()), *COMMANDS]
    try:
        chosen = [name for name in names if re.search(arguments.only, name)]
    except re.error as error:
        parser.error(f"--only is not a regular expression: {error}")
    if not chosen:
        parser.error(f"no row matches {arguments.only!r}; --list shows their names")
    if arguments.list:
        print("\n".join(chosen))
        return
    provenance = {"date": date.today().isoformat(), "machine": describe_machine()}
    failed = []
    with TemporaryDirectory() as folder:
        for row in run(chosen, Path(folder)):
            record(row | provenance, names)
            figure = row.get("ratio", row.get("seconds", float("nan")))
            print(f"{row['name']:64}{figure:8.2f} {row['target']:7}{row['verdict']}", flush=True)
            if row["verdict"].endswith("failed"):
                failed.append(row["name"])
    if failed:
        sys.exit(f"These rows failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
