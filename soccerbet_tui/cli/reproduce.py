"""`reproduce`: the published systems' figures beside ours."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from soccerbet_tui.cli.clubs import print_clubs
from soccerbet_tui.cli.columns import Kind, columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.options import format_option
from soccerbet_tui.cli.output import is_table, print_rows, progress_line, room, say
from soccerbet_tui.services.reproduction.report import SYSTEMS, Figure, Reproduction, reproduce
from soccerbet_tui.services.workspace import Workspace

_WIDTH = 100
_FORMATS = {"exact": ".10f", "yield": "+.1%", "count": ",.0f", "amount": ",.2f", "score": ".4f"}
_HEADER = ("figure", "published", "ours", "fair", "note")
_NUMBERS = ("published", "published_high", "ours", "fair")
_COLUMNS = {
    **columns_of("system figure"),
    **dict.fromkeys(_NUMBERS, Kind.NUMBER),
    "hindsight": Kind.COUNT,
    **columns_of("note lacks"),
}


@click.command("reproduce")
@click.argument("systems", nargs=-1, type=click.Choice(list(SYSTEMS), case_sensitive=False))
@format_option
@pass_workspace
def reproduce_command(workspace: Workspace, systems: tuple[str, ...]) -> None:
    """Each published figure beside ours and beside a fair test, from your imported files.

    With no system named, all of them. The first run of ddr fits some fifty ensembles, and keeps
    them.
    """
    rows: list[Mapping[str, Any]] = []
    for system in dict.fromkeys(systems or SYSTEMS):
        with progress_line() as progress:
            findings = reproduce(workspace, system, progress)
        if is_table():
            _print_findings(system, findings)
            continue
        rows += _flat_rows(system, findings)
        if findings.lacks:
            say(f"{system}: {_lacking(findings)}")
    if not is_table():
        print_rows(_COLUMNS, rows)


def _flat_rows(system: str, findings: Reproduction) -> Iterator[Mapping[str, Any]]:
    for figure in findings.figures:
        row = {**figure._asdict(), "system": system, "figure": figure.name}
        if figure.unit == "text":
            row["note"] = ", ".join(f"{name} {row[name]}" for name in _NUMBERS if row[name])
            row |= dict.fromkeys(_NUMBERS)
        yield row | {"note": row["note"] or None, "lacks": "; ".join(findings.lacks) or None}


def _print_findings(system: str, findings: Reproduction) -> None:
    click.secho(SYSTEMS[system], bold=True, underline=True)
    click.echo(f"{_wrapped(findings.method)}\n")
    lines, notes = _table(findings.figures), {}
    if 0 < room() < max(map(len, lines)):  # The notes go below it.
        texts = dict.fromkeys(figure.note for figure in findings.figures if figure.note)
        notes = {text: f"[{number}]" for number, text in enumerate(texts, 1)}
        lines = _table([each._replace(note=notes.get(each.note, "")) for each in findings.figures])
    click.secho(lines[0], bold=True)
    click.echo("\n".join([*lines[1:], *(_wrapped(f"{n} {text}") for text, n in notes.items())]))
    if findings.clubs:
        click.echo()
        print_clubs(findings.clubs)
    if findings.lacks:
        click.echo(f"\n{_wrapped(_lacking(findings))}")
    click.echo()


def _wrapped(text: str) -> str:
    return textwrap.fill(text, min(room() or _WIDTH, _WIDTH), break_on_hyphens=False)


def _table(figures: Sequence[Figure]) -> list[str]:
    lines = [_HEADER, *map(_worded, figures)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), note]).rstrip()
        for name, *numbers, note in lines
    ]


def _worded(figure: Figure) -> tuple[str, ...]:
    def shown(value: float | str | None) -> str:
        return "" if value is None else format(value, _FORMATS.get(figure.unit, ""))

    published = shown(figure.published)
    if figure.unit == "score" and figure.published_high:
        published = f"{figure.published} to {figure.published_high}"
    elif figure.published_high:
        published += f" to {shown(figure.published_high)}"
    gap = " " if figure.note.startswith("[") else "; "
    note = gap.join(filter(None, ["HINDSIGHT" * figure.hindsight, figure.note]))
    return figure.name, published, shown(figure.ours), shown(figure.fair), note


def _lacking(findings: Reproduction) -> str:
    origin = " Those under mmz4281 are football-data.co.uk's." * ("mmz" in "".join(findings.lacks))
    return f"Lacking, to be imported: {', '.join(findings.lacks)}.{origin}"
