"""A model's past claims in every stored league, tallied and kept for each country and season."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.cutoff import round_start
from soccerbet_tui.core.markets.selections import Market
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.evaluation.claims import scored_claims
from soccerbet_tui.services.forecasts.history import forecast_span, spans_for
from soccerbet_tui.services.forecasts.model_choice import ModelChoice, inputs_fingerprint
from soccerbet_tui.services.forecasts.spans import HistoryPart
from soccerbet_tui.services.worker.sharing import Part, share
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.matches import stored_leagues
from soccerbet_tui.store.prices import has_both_prices
from soccerbet_tui.store.saved import fingerprint, read_saved, save
from soccerbet_tui.store.tables import load_screened
from soccerbet_tui.tips.edge_record import (
    VERSION,
    ClaimSums,
    EdgeRecord,
    Group,
    RoundTally,
    first_day_read,
    records_at,
    tally_rounds,
)

_DAY = timedelta(days=1)


class _Season(NamedTuple):
    codes: tuple[str, ...]  # One rating pool's.
    start: date
    end: date  # The day after the last.


def edge_records(
    workspace: Workspace,
    choice: ModelChoice,
    cutoffs: Collection[int],
    progress: Progress = silent,
) -> dict[int, EdgeRecord]:
    """The record at each cut-off, from the closes known by then."""
    if not cutoffs:
        return {}
    this_round = round_start(workspace.clock.today())
    years = range(first_day_read(min(cutoffs)).year, first_day_read(max(cutoffs)).year + 2)
    seasons = {
        date(year, 7, 1): min(date(year + 1, 7, 1), this_round)
        for year in years
        if date(year, 7, 1) < this_round
    }
    pools = defaultdict(list)
    for code in stored_leagues(workspace.cache):
        if competition(code).is_league:
            pools[competition(code).rating_pool].append(code)
    keys: dict[_Season, tuple[str, str]] = {}
    for pool, codes in pools.items():
        for start, end in seasons.items():
            inputs = inputs_fingerprint(workspace, choice, codes[0], end)
            slot = f"claims:{choice.label}:{pool}:{start.year}"
            keys[_Season(tuple(codes), start, end)] = slot, fingerprint(VERSION, codes, inputs)
    saved = {season: read_saved(workspace.cache, *key) or b"" for season, key in keys.items()}
    if missing := [season for season, value in saved.items() if not value]:
        for season, tallies in _tally(workspace, choice, missing, progress).items():
            saved[season] = json.dumps(tallies).encode()
        save(workspace.cache, [(*keys[season], saved[season]) for season in missing])
    rounds = (
        RoundTally(day, Group(Market(market), *kind), ClaimSums(*tally))
        for value in saved.values()
        for day, (market, *kind), tally in json.loads(value)
    )
    return {record.cutoff: record for record in records_at(rounds, cutoffs)}


def _tally(
    workspace: Workspace, choice: ModelChoice, seasons: Sequence[_Season], progress: Progress
) -> dict[_Season, list[RoundTally]]:
    def priced_codes(season: _Season) -> tuple[str, ...]:
        """Many seasons have closing prices alone, and so no claims, and need not be forecast."""
        priced = has_both_prices(workspace.cache, season.codes, season.start, season.end - _DAY)
        return season.codes if priced else ()

    parts = []
    for codes, run in groupby(seasons, priced_codes):
        own = list(run)
        if codes:
            for span in spans_for(workspace, choice, codes, own[0].start, own[-1].end - _DAY):
                parts.append(Part(Task(_tally_span, choice, span, own), span.matches))
    tallies: dict[_Season, list[RoundTally]] = {season: [] for season in seasons}
    for found in share(workspace, parts, progress, "Checking past tips"):
        for season, rounds in found.items():
            tallies[season] += rounds
    return tallies


def _tally_span(
    workspace: Workspace,
    choice: ModelChoice,
    span: HistoryPart,
    seasons: Sequence[_Season],
    progress: Progress = silent,
) -> dict[_Season, list[RoundTally]]:
    table, forecasts = forecast_span(workspace, choice, span, progress)
    prices, believed = load_screened(workspace.cache, workspace.clock, table)
    claims = list(scored_claims(table, forecasts, prices, believed))
    days = {season: range(season.start.toordinal(), season.end.toordinal()) for season in seasons}
    return {season: tally_rounds(c for c in claims if c.day in days[season]) for season in seasons}
