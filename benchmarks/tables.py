"""Markdown tables, printed a row at a time."""

from collections.abc import Iterable, Iterator

from scipy import stats

from labelcert.contracts.outcome import Row

MEAN = "geometric mean"


def lines(rows: Iterable[Row]) -> Iterator[str]:
    def cell(name: str, value: object) -> str:
        return f"{value:.{5 if name.endswith('width') else 3}f}" if isinstance(value, float) else str(value)

    for number, row in enumerate(rows):
        heading = [] if number else [list(row), ["---"] * len(row)]
        yield from (f"| {' | '.join(line)} |" for line in (*heading, [cell(*entry) for entry in row.items()]))


def markdown(rows: list[Row]) -> str:
    return "\n".join(lines(rows))


def show(title: str, rows: Iterable[Row]) -> None:
    print(f"## {title}\n", flush=True)
    line = ""
    for line in lines(rows):
        print(line, flush=True)
    print("" if line else "No case applies.\n", flush=True)


def with_means(rows: Iterable[Row], by: str | None = None) -> Iterator[Row]:
    """The rows, and then the geometric mean of each column with ÷ in its name: once, or for each value of `by`."""
    groups: dict[object, list[Row]] = {}
    for row in rows:
        groups.setdefault(by and row[by], []).append(row)
        yield row
    for key, own in groups.items():
        means = {name: float(stats.gmean([row[name] for row in own])) for name in own[0] if "÷" in name}
        yield dict.fromkeys(own[0], "") | {next(iter(own[0])): MEAN} | ({by: key} if by else {}) | means
