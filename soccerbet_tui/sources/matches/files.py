"""football-data.co.uk's files and people's own spreadsheets, as listings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, count
from operator import ne

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.columns import Fields, from_columns, take
from soccerbet_tui.core.competitions.seasons import seasons_of_results
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.identity.reports import LeftOut, Listing, MatchReport, Source
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.questions import Question
from soccerbet_tui.core.text import counted, quoted
from soccerbet_tui.sources.matches import scores
from soccerbet_tui.sources.matches.layouts import VOCABULARY, MatchLayout, layout_of, match_columns
from soccerbet_tui.sources.matches.leagues import name_seasons
from soccerbet_tui.sources.matches.options import MatchOptions
from soccerbet_tui.sources.matches.price_columns import PRICE_FIELDS, read_prices
from soccerbet_tui.sources.matches.rows import mend_years, read_reports
from soccerbet_tui.sources.tables.columns import Columns
from soccerbet_tui.sources.tables.mapping import check_columns, list_columns, unread_note
from soccerbet_tui.sources.tables.table import Table, heading, read_tables
from soccerbet_tui.sources.tables.unpacking import NotDataError

MATCH_FIELDS = (*VOCABULARY.fields, *PRICE_FIELDS)

_NO_OPTIONS = MatchOptions()
_FORFEITS = ((3, 0), (0, 3))
_FEW = 0.1  # The most of a file's results that may lack a figure that it "otherwise has".


def read_listings(raw: bytes, options: MatchOptions = _NO_OPTIONS) -> list[Listing]:
    return listings_in([(table, options) for table in read_tables(raw)])


def tables_of_matches(
    tables: Sequence[tuple[Table, MatchOptions]],
) -> list[tuple[Columns, MatchOptions]]:
    """Raises if there is none."""
    found = [(match_columns(table, how.columns, how.words), how) for table, how in tables]
    if usable := [(columns, how) for columns, how in found if not _missing(columns)]:
        return usable
    columns, options = min(found, key=lambda each: len(_missing(each[0])))
    _check_choices(columns, options)
    missing = _missing(columns)
    names = " or ".join(field.title() for field in missing)
    raise NotDataError(
        f"It is not a table of matches: it has no {names} column. If it is "
        f"one, name that with --column {missing[0]}=HEADING. {list_columns(columns.table.titles)}"
    )


def listings_in(tables: Sequence[tuple[Table, MatchOptions]]) -> list[Listing]:
    """One for each league of each table of matches. A header with no rows gives none."""
    listings = []
    usable = tables_of_matches(tables)
    for columns, options in usable:
        try:
            listings += _read(columns, options)
        except UserError as error:
            if not columns.table.name or isinstance(error, Question):
                raise
            raise UserError(f"{quoted(columns.table.name)}: {error}") from None
    read = [columns.table for columns, _ in usable]
    if listings and (others := [quoted(table.name) for table, _ in tables if table not in read]):
        notes = [*listings[0].notes, f"Sheets not read, having no matches: {', '.join(others)}."]
        listings[0] = replace(listings[0], notes=notes)
    return listings


def _missing(columns: Columns) -> list[str]:
    needed = ("date",) if columns.has("match") else ("date", "home", "away")
    return [field for field in needed if not columns.has(field)]


def _check_choices(columns: Columns, options: MatchOptions) -> None:
    """Once the table is read, a field that gave a bookmaker's odds counts as a field too."""
    odds = [field for field in options.columns if columns.chosen.get(field) in columns.read]
    fields = dict.fromkeys((*MATCH_FIELDS, *odds))
    check_columns(columns.table.distinct_titles, options.columns, fields)


def _read(columns: Columns, options: MatchOptions) -> list[Listing]:
    table, layout, left_out = columns.table, layout_of(columns.table), LeftOut()
    scores.ask_about_goals(columns)
    reports = read_reports(columns, layout, options, left_out)
    has_scores = any(reports["score"])
    statistics = scores.read_statistics(columns)
    # Older copies of the extra leagues' files give closing prices under the early ones' names.
    all_closing = layout.feed == "extra" and columns.has("season")
    source = _source(layout, has_scores or all_closing)
    prices = read_prices(columns, all_closing=all_closing)
    _check_choices(columns, options)
    if not reports["row"]:
        if left_out:
            raise UserError(f"No row is a match. {'; '.join(left_out.describe())}.")
        return []
    if not has_scores:
        scores.ask_about_scores(columns)
    notes = []
    if source is Source.FIXTURES and (mended := mend_years(reports)):
        notes.append(f"{counted(mended, 'date')} in the wrong year corrected")
    if not layout.feed:
        for row in sorted(set(prices.unusable).intersection(reports["row"])):
            notes.append(f"row {table.row_numbers[row]}: incomplete or unreadable odds ignored")
        notes[3:] = [f"and so on in {counted(len(notes) - 3, 'more row')}"] if notes[3:] else []
    notes += [*unread_note(_worth_naming(columns, layout)), *filter(None, [layout.note])]
    by_league: dict[str, list[int]] = defaultdict(list)
    for place, league in enumerate(reports["league"]):
        by_league[league].append(place)
    listings: list[Listing] = []
    for league, places in by_league.items():
        own = take(reports, places)
        distinct, matches = _distinct(columns, own, left_out)
        early, closing = (prices.by_match(own["row"], matches, late) for late in (False, True))
        own = take(own, distinct)
        seasons = name_seasons(league, own["season"], own["date"], layout, options)
        if source is Source.RESULTS and layout.feed == "main":
            usual = seasons_of_results(league, own["date"])
            seasons = [name or usual[day] for name, day in zip(seasons, own["date"], strict=True)]
        kept = from_columns(MatchReport, **own | {"season": seasons})
        rows = np.array(own["row"])
        figures = {name: values.take(rows, axis=0) for name, values in statistics.items()}
        for at in _awarded(kept, figures) if source is Source.RESULTS else ():
            kept[at] = kept[at]._replace(looks_awarded=True)
        remarks = (LeftOut(), []) if listings else (left_out, notes)
        listings.append(Listing(source, kept, early, closing, figures, *remarks, layout.name))
    return listings


def _worth_naming(columns: Columns, layout: MatchLayout) -> list[str]:
    """The unread columns, less the empty and untitled ones of football-data.co.uk's files."""
    unused = set(map(heading, layout.unused))
    return [
        title
        for place, title in columns.unread().items()
        if not layout.feed
        or (columns.table.headings[place] not in {"", *unused} and any(columns.peek(place)))
    ]


def _source(layout: MatchLayout, has_results: bool) -> Source:
    if not layout.feed:
        return Source.OWN
    return Source.RESULTS if has_results else Source.FIXTURES


def _distinct(
    columns: Columns, reports: Fields, left_out: LeftOut
) -> tuple[list[int], NDArray[np.intp]]:
    """The place of one report for each match, and each report's match, or -1 for none.

    Other reports of the same match give only their prices.
    """
    keys = zip(reports["date"], reports["home_key"], reports["away_key"], strict=True)
    firsts = list(map(dict[object, int]().setdefault, keys, count()))
    distinct, matches = np.unique(firsts, return_inverse=True)
    kept, results = distinct.tolist(), reports["score"]
    row_for_each_book = columns.has("bookmaker")
    for place in compress(count(), map(ne, firsts, count())):
        match, number = matches[place], columns.table.row_numbers[reports["row"][place]]
        if results[kept[match]] and results[place] not in (None, results[kept[match]]):
            left_out.add("the match is listed again with another score", number)
            matches[place] = -1
        else:
            kept[match] = place if results[place] else kept[match]
            if not row_for_each_book:
                left_out.add("the match is listed twice", number)
    return kept, matches


def _awarded(reports: Sequence[MatchReport], figures: dict[str, Floats]) -> list[int]:
    """Results with no half-time score, and either no statistics or the score of a forfeit."""
    played = np.array([report.score is not None for report in reports])

    def oddly_without(name: str) -> set[int]:
        if name not in figures:
            return set()
        blank = np.flatnonzero(played & np.isnan(figures[name][:, 0])).tolist()
        is_odd = len(blank) <= max(_FEW * played.sum(), min(2, played.sum() // 2))
        return set(blank) if is_odd else set()

    no_shots = oddly_without("shots")
    return [r for r in oddly_without("half_time") if r in no_shots or reports[r].score in _FORFEITS]
