"""Tables and verdicts in the terminal."""

from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from ensembench.report.model import Cell, Claim, Table, Verdict

MOST_ROWS = 60
_SHADES = {"above": "cyan", "below": "yellow", "differs": "yellow", "gap": "red", "": ""}
_VERDICTS = {Verdict.HOLDS: "green", Verdict.PARTLY: "yellow", Verdict.FAILS: "red"}


def print_line(text: str, console: Console, style: str = "") -> None:
    console.print(Text(text, style))


def print_table(table: Table, console: Console) -> None:
    """Print a table. One that is too wide is cut into several, so that no number is clipped."""
    rows = [row for row in table.rows[:MOST_ROWS] if len(row) == len(table.header)]
    print_line(f"\n{table.title}", console, "bold")
    for columns in _fitting_columns(table.header, rows, console.width):
        grid = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for column in columns:
            grid.add_column(
                Text(table.header[column]), justify="right" if column else "left", overflow="fold"
            )
        for row in rows:
            grid.add_row(*(_text(row[column]) for column in columns))
        console.print(grid)
    for row in table.rows[:MOST_ROWS]:
        if len(row) < len(table.header):
            print_line(". ".join(cell.text for cell in row), console)
    if len(table.rows) > MOST_ROWS:
        print_line(f"Only the first {MOST_ROWS} of {len(table.rows):,} rows are shown.", console)
    print_line(table.caption + "\n", console, "dim")


def print_claims(claims: Sequence[Claim], console: Console) -> None:
    grid = RichTable.grid(padding=(0, 2))
    for claim in claims:
        grid.add_row(
            Text(claim.verdict, _VERDICTS.get(claim.verdict, "dim")), Text(claim.statement)
        )
    console.print(grid, "")


def _fitting_columns(
    header: Sequence[str], rows: Sequence[Sequence[Cell]], width: int
) -> list[list[int]]:
    """Runs of columns that fit the width, each led by the first column."""
    widths = [
        2 + max(map(cell_len, [title, *(t for row in rows for t in (row[c].text, row[c].note))]))
        for c, title in enumerate(header)
    ]
    runs = [[0]]
    for column in range(1, len(header)):
        if len(runs[-1]) > 1 and sum(widths[c] for c in runs[-1]) + widths[column] > width:
            runs.append([0])
        runs[-1].append(column)
    return runs


def _text(cell: Cell) -> Text:
    text = Text(style=_SHADES[cell.shade]).append(cell.text, "bold" if cell.bold else None)
    return text.append(f"\n{cell.note}", "dim") if cell.note else text
