"""Each source's reports: writing a listing, and reading a season's back."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np

from soccerbet_tui.core import seasons
from soccerbet_tui.core.editions import REDATED_DAYS, Key, revise
from soccerbet_tui.core.reports import STATISTICS, Listing, Source, StoredReport
from soccerbet_tui.store import imported_files, packing
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.prices import pack_prices, renew_readings, save_prices

LeagueSeason = tuple[str, str]

_FIELDS = ", ".join(StoredReport._fields)
_MARKS = ", ".join("?" * len(StoredReport._fields))
_CONTENT = slice(StoredReport._fields.index("day"), None)


def season_reports(cache: Database, league: str, season: str) -> list[StoredReport]:
    rows = cache.query(
        f"SELECT {_FIELDS} FROM reports WHERE league = ? AND season = ?", (league, season)
    )
    return list(map(StoredReport._make, rows))


class ReportWriter:
    """Use inside one transaction: `add` each listing, then `finish`."""

    def __init__(self, cache: Database) -> None:
        renew_readings(cache)
        self._cache = cache
        self._touched: set[LeagueSeason] = set()
        self._prices: dict[int, tuple[int, int, bytes]] = {}
        [(self._last_id,)] = cache.query("SELECT coalesce(max(report_id), 0) FROM reports")

    def add(self, listing: Listing) -> None:
        if not listing.reports:
            return
        count = len(listing.reports)
        early, closing = (
            pack_prices(self._cache, p, count) for p in (listing.early, listing.closing)
        )
        statistics = _pack_statistics(listing)
        source, edition = int(listing.source), self._edition(listing)
        first_id = self._last_id + 1
        self._last_id += count
        by_league: dict[str, dict[Key, StoredReport]] = defaultdict(dict)
        for row, report in enumerate(listing.reports):
            day = report.date.toordinal()
            home_goals, away_goals = report.score or (None, None)
            listed = by_league[report.league]
            if report.score or (day, report.home, report.away) not in listed:
                listed[day, report.home, report.away] = StoredReport(
                    first_id + row,
                    source,
                    edition,
                    day,
                    report.home,
                    report.away,
                    int(report.kickoff.timestamp()) if report.kickoff else None,
                    home_goals,
                    away_goals,
                    int(report.postponed),
                    int(report.looks_awarded),
                    statistics[row],
                    zlib.crc32(early[row]) if early[row] else None,
                    zlib.crc32(closing[row]) if closing[row] else None,
                )
        for league, listed in by_league.items():
            for report, row, before, season in self._write(league, listed, listing, first_id):
                self._touched.add((league, season))
                if report.early_checksum != (before and before.early_checksum):
                    self._keep_prices(2 * report.report_id, report.day, early[row])
                if report.closing_checksum != (before and before.closing_checksum):
                    self._keep_prices(2 * report.report_id + 1, report.day, closing[row])

    def finish(self) -> set[LeagueSeason]:
        """The seasons whose matches must be derived again."""
        save_prices(self._cache, list(self._prices.values()))
        for league in {league for league, _ in self._touched}:
            self._place_in_seasons(league)
        return {(league, season) for league, season in self._touched if season}

    def _keep_prices(self, prices_id: int, day: int, lines: bytes) -> None:
        self._prices[prices_id] = (prices_id, day, lines)

    def _edition(self, listing: Listing) -> int:
        """football-data.co.uk's files are as recent as their contents; others, as their import."""
        if listing.source > Source.FIXTURES:
            [(latest,)] = self._cache.query(
                "UPDATE editions SET latest = latest + 1 RETURNING latest"
            )
            return int(latest)
        played = [report.date for report in listing.reports if report.score]
        return max(played or [report.date for report in listing.reports]).toordinal()

    def _write(
        self, league: str, listed: dict[Key, StoredReport], listing: Listing, first_id: int
    ) -> list[tuple[StoredReport, int, StoredReport | None, str]]:
        """Gives each changed report with its row in the listing, its old self and its season."""
        first, last = min(listed)[0], max(listed)[0]
        rows = self._cache.query(
            f"SELECT season, season_stated, {_FIELDS} FROM reports"
            " WHERE league = ? AND day BETWEEN ? AND ? AND source = ?",
            (league, first - REDATED_DAYS, last + REDATED_DAYS, int(listing.source)),
        )
        placed = {row[2]: row[:2] for row in rows}
        stored = {(r.day, r.home, r.away): r for r in (StoredReport._make(x[2:]) for x in rows)}
        added, restated, withdrawn = revise(stored, listed)
        changed, writes = [], []
        for before, report in [*((None, new) for new in added), *restated]:
            row = listed[report.day, report.home, report.away].report_id - first_id
            stated = listing.reports[row].season
            place = placed.get(report.report_id, ("", 0))
            if stated and (not place[1] or (before and report.edition >= before.edition)):
                place = (stated, 1)
            moved = before is not None and place != placed[report.report_id]
            if before is None or moved or before[_CONTENT] != report[_CONTENT]:
                changed.append((report, row, before, place[0]))
            if moved:
                self._touched.add((league, placed[report.report_id][0]))
            if moved or before != report:
                writes.append((league, *place, *report))
        with self._cache.transaction() as connection:
            connection.executemany(
                f"INSERT OR REPLACE INTO reports (league, season, season_stated, {_FIELDS})"
                f" VALUES (?, ?, ?, {_MARKS})",
                writes,
            )
        self._withdraw(withdrawn)
        self._touched |= {(league, placed[report.report_id][0]) for report in withdrawn}
        overwritten = [*withdrawn, *(before for _, _, before, _ in changed if before)]
        if days := [report.day for report in overwritten]:
            imported_files.forget(self._cache, league, listing.source, min(days), max(days))
        return changed

    def _withdraw(self, reports: Sequence[StoredReport]) -> None:
        ids = [(report.report_id,) for report in reports]
        with self._cache.transaction() as connection:
            connection.executemany("DELETE FROM reports WHERE report_id = ?", ids)
            connection.executemany(
                "DELETE FROM prices WHERE prices_id IN (2 * ?1, 2 * ?1 + 1)", ids
            )
        for (report_id,) in ids:
            self._prices.pop(2 * report_id, None)
            self._prices.pop(2 * report_id + 1, None)

    def _place_in_seasons(self, league: str) -> None:
        """Give a season to each report that came without one, by what is now known."""
        loose = self._cache.query(
            "SELECT report_id, day, season FROM reports INDEXED BY reports_without_season"
            " WHERE league = ? AND NOT season_stated",
            (league,),
        )
        if not loose:
            return
        days = {day: date.fromordinal(day) for _, day, _ in loose}
        known = self._stated_seasons(league, min(days), max(days))
        split = seasons.is_split(league, (days[day] for _, day, _ in loose))
        names = {day: seasons.season_among(on, known, split) for day, on in days.items()}
        moves = [(names[day], report_id, was) for report_id, day, was in loose if names[day] != was]
        with self._cache.transaction() as connection:
            connection.executemany(
                "UPDATE reports SET season = ? WHERE report_id = ?", [move[:2] for move in moves]
            )
        self._touched |= {(league, season) for now, _, was in moves for season in (now, was)}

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


def _pack_statistics(listing: Listing) -> list[bytes | None]:
    values = np.full((len(listing.reports), len(STATISTICS), 2), np.nan)
    for name, pairs in listing.statistics.items():
        values[:, STATISTICS.index(name)] = pairs
    scaled = np.rint(values * packing.STATISTIC_SCALE)
    packed = np.where((scaled >= 0) & (scaled < packing.UNKNOWN), scaled, packing.UNKNOWN)
    rows = (row.tobytes() for row in packed.astype("<u2"))
    return [None if row == packing.NO_STATISTICS else row for row in rows]
