"""Each source's reports: writing a listing, and reading a season's back."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain, repeat
from typing import Any, NamedTuple

from soccerbet_tui.core.columns import from_columns, to_columns
from soccerbet_tui.core.competitions import seasons
from soccerbet_tui.core.identity.editions import REDATED_DAYS, revise
from soccerbet_tui.core.identity.reports import Source, StoredReport
from soccerbet_tui.store import imported_files
from soccerbet_tui.store.bulk import insert_columns
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.listings import PackedListing
from soccerbet_tui.store.prices import coded_prices, delete_prices, save_prices

LeagueSeason = tuple[str, str]

_FIELDS = ", ".join(StoredReport._fields)
_CONTENT = slice(StoredReport._fields.index("day"), None)


class _Incoming(NamedTuple):
    """What goes with a listing's reports. A report's id is `first_id` plus its row."""

    source: Source
    first_id: int
    seasons: Sequence[str]
    prices: tuple[list[bytes], list[bytes]]  # Early and closing.


class Reports:
    """Use inside one transaction: `add` each listing, then `finish`, then read `of_season`."""

    def __init__(self, cache: Database) -> None:
        # Room for a batch's index pages, in KiB.
        cache.query("PRAGMA cache_size = -20000")
        self._cache = cache
        self._touched: set[LeagueSeason] = set()
        self._last_id = self._last_old_id = cache.number("SELECT max(report_id) FROM reports")
        # What is added need not be read back, except in the leagues where a report has changed.
        self._added: dict[LeagueSeason, list[StoredReport]] = defaultdict(list)
        self._revised: set[str] = set()

    def add(self, listing: PackedListing) -> None:
        first_id = self._last_id + 1
        self._last_id += len(listing.seasons)
        early, closing = (coded_prices(self._cache, x) for x in (listing.early, listing.closing))
        reports = from_columns(
            StoredReport,
            report_id=range(first_id, self._last_id + 1),
            source=repeat(int(listing.source)),
            edition=repeat(self._edition(listing)),
            early_checksum=[zlib.crc32(lines) if lines else None for lines in early],
            closing_checksum=[zlib.crc32(lines) if lines else None for lines in closing],
            **listing.facts,
        )
        incoming = _Incoming(listing.source, first_id, listing.seasons, (early, closing))
        for league, rows in listing.rows.items():
            self._apply(league, listing.spans[league], [reports[row] for row in rows], incoming)

    def finish(self) -> set[LeagueSeason]:
        """The seasons whose matches must be derived again."""
        for league in {league for league, _ in self._touched}:
            self._place_in_seasons(league)
        return {(league, season) for league, season in self._touched if season}

    def of_season(self, league: str, season: str) -> list[StoredReport]:
        rows, added = self._season(league, season, _FIELDS)
        return [*map(StoredReport._make, rows), *sorted(added)]

    def names_in_results(self, league: str, season: str) -> set[str]:
        results = int(Source.RESULTS)
        rows, added = self._season(league, season, "home, away", f"source = {results}")
        rows += [(report.home, report.away) for report in added if report.source == results]
        return set(chain.from_iterable(rows))

    def _season(
        self, league: str, season: str, fields: str, where: str = "TRUE"
    ) -> tuple[list[Any], list[StoredReport]]:
        """The rows that must be read, and the reports that are still at hand."""
        is_revised = league in self._revised
        rows = self._cache.query(
            f"SELECT {fields} FROM reports"
            f" WHERE league = ? AND season = ? AND report_id <= ? AND {where}",
            (league, season, self._last_id if is_revised else self._last_old_id),
        )
        return rows, [] if is_revised else self._added[league, season]

    def _edition(self, listing: PackedListing) -> int:
        """football-data.co.uk's files are as recent as their contents; others, as their import."""
        if listing.source > Source.FIXTURES:
            return self._cache.number("UPDATE editions SET latest = latest + 1 RETURNING latest")
        return listing.latest

    def _apply(
        self,
        league: str,
        span: tuple[int, int],
        new: list[StoredReport],
        incoming: _Incoming,
    ) -> None:
        rows = self._cache.query(
            f"SELECT season, season_stated, {_FIELDS} FROM reports"
            " WHERE league = ? AND day BETWEEN ? AND ? AND source = ?",
            (league, span[0] - REDATED_DAYS, span[1] + REDATED_DAYS, int(incoming.source)),
        )
        if not rows:
            self._insert_new(league, new, incoming)
            return
        listed = {report.key: report for report in new}
        placed = {StoredReport._make(facts): (season, stated) for season, stated, *facts in rows}
        places = {report.report_id: place for report, place in placed.items()}
        added, restated, withdrawn = revise({report.key: report for report in placed}, listed)
        self._insert_new(league, added, incoming)
        rewritten: dict[tuple[str, int], list[StoredReport]] = defaultdict(list)
        prices: dict[int, bytes] = {}
        overruled = list(withdrawn)
        for before, report in restated:
            said = listed[report.key]
            row = said.report_id - incoming.first_id
            was = place = places[report.report_id]
            if incoming.seasons[row] and (not was[1] or said.edition >= before.edition):
                place = (incoming.seasons[row], 1)
            if place != was or report != before:
                rewritten[place].append(report)
            if place != was or report[_CONTENT] != before[_CONTENT]:
                overruled.append(before)
                self._touched.add((league, place[0]))
            if report.early_checksum != before.early_checksum:
                prices[2 * report.report_id] = incoming.prices[0][row]
            if report.closing_checksum != before.closing_checksum:
                prices[2 * report.report_id + 1] = incoming.prices[1][row]
        if outdated := [r.report_id for each in (withdrawn, *rewritten.values()) for r in each]:
            self._revised.add(league)
            self._cache.execute(
                "DELETE FROM reports WHERE report_id IN (SELECT value FROM json_each(?))",
                (json.dumps(outdated),),
            )
            for place, reports in rewritten.items():
                self._insert(league, *place, reports)
            unused = [2 * report.report_id + closing for report in withdrawn for closing in (0, 1)]
            delete_prices(self._cache, [*unused, *prices])
            save_prices(self._cache, prices)
        self._touched |= {(league, places[report.report_id][0]) for report in overruled}
        if days := [report.day for report in overruled]:
            imported_files.forget(self._cache, league, incoming.source, min(days), max(days))

    def _insert_new(self, league: str, reports: list[StoredReport], incoming: _Incoming) -> None:
        rows = [report.report_id - incoming.first_id for report in reports]
        by_place = defaultdict(list)
        for report, row in zip(reports, rows, strict=True):
            by_place[incoming.seasons[row], 1].append(report)
        # `finish` has the last word on those with no season, but it is slow to move a report.
        loose = by_place.pop(("", 1), [])
        likely = self._seasons_on(league, Counter(report.day for report in loose))
        for report in loose:
            by_place[likely[report.day], 0].append(report)
        for (season, is_stated), its_reports in by_place.items():
            self._insert(league, season, is_stated, its_reports)
            self._added[league, season] += its_reports
            self._touched.add((league, season))
        prices = {
            2 * (incoming.first_id + row) + closing: lines[row]
            for closing, lines in enumerate(incoming.prices)
            for row in rows
            if lines[row]
        }
        save_prices(self._cache, prices)

    def _insert(self, league: str, season: str, stated: int, reports: list[StoredReport]) -> None:
        place = {"league": league, "season": season, "season_stated": stated}
        columns = to_columns(StoredReport, reports)
        columns |= {name: [value] * len(reports) for name, value in place.items()}
        with self._cache.transaction() as connection:
            insert_columns(connection, "reports", columns)

    def _place_in_seasons(self, league: str) -> None:
        """Give a season to each report that came without one, by what is now known."""
        loose = self._cache.query(
            "SELECT day, season, count(*) FROM reports INDEXED BY reports_without_season"
            " WHERE league = ? AND NOT season_stated GROUP BY 1, 2",
            (league,),
        )
        days: Counter[int] = Counter()
        for day, _, count in loose:
            days[day] += count
        names = self._seasons_on(league, days)
        for day, was, _ in loose:
            if names[day] != was:
                self._cache.execute(
                    "UPDATE reports INDEXED BY reports_by_day SET season = ?"
                    " WHERE league = ? AND day = ? AND NOT season_stated",
                    (names[day], league, day),
                )
                self._revised.add(league)
                self._touched |= {(league, names[day]), (league, was)}

    def _seasons_on(self, league: str, days: Counter[int]) -> dict[int, str]:
        """Each day's season, given how many reports with none it has."""
        if not days:
            return {}
        known = self._stated_seasons(league, min(days), max(days))
        split = seasons.is_split(league, map(date.fromordinal, days.elements()))
        return {day: seasons.season_among(date.fromordinal(day), known, split) for day in days}

    def _stated_seasons(self, league: str, first: int, last: int) -> list[seasons.SeasonSpan]:
        # Other sources' dates may be wrong or stale, so they do not mark a season out.
        rows: Iterable[tuple[str, int, int, int]] = self._cache.query(
            "SELECT season, min(day), max(day), count(*) FROM reports INDEXED BY reports_by_day"
            " WHERE league = ? AND day BETWEEN ? AND ? AND season_stated AND source IN (?, ?)"
            " GROUP BY season ORDER BY 2",
            (league, first - 400, last + 400, int(Source.RESULTS), int(Source.OWN)),
        )
        return [
            seasons.SeasonSpan(season, date.fromordinal(start), date.fromordinal(end), count)
            for season, start, end, count in rows
        ]
