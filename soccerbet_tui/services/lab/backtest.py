"""Replay a strategy on stored matches, and report on it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.cutoff import cutoff, cutoff_day, starts_at
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.prices import books
from soccerbet_tui.core.prices.odds import Odds, exact_odds
from soccerbet_tui.core.prices.price_table import PriceTable
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.core.text import counted, quoted
from soccerbet_tui.evaluation import diagnostics, scores
from soccerbet_tui.evaluation.added_value import Weight, weight_beside_market
from soccerbet_tui.evaluation.backtest import bet_on_board, stake_bets
from soccerbet_tui.evaluation.board import Board, make_board
from soccerbet_tui.evaluation.club_facts import ClubFacts
from soccerbet_tui.evaluation.coverage import Coverage
from soccerbet_tui.evaluation.luck import Luck, chance_by_luck
from soccerbet_tui.evaluation.placed_bets import Bets, settle
from soccerbet_tui.evaluation.rules import Circumstances, choose
from soccerbet_tui.evaluation.staked import Mask, Tipster
from soccerbet_tui.evaluation.strategy import PRICE_SOURCES
from soccerbet_tui.evaluation.summary import Summary, breakdown, summarise
from soccerbet_tui.models.catalogue import ModelInfo
from soccerbet_tui.services.forecasts.available import hindsight_warning
from soccerbet_tui.services.forecasts.claims import edge_records
from soccerbet_tui.services.forecasts.history import forecast_range, matches_of
from soccerbet_tui.services.forecasts.model_choice import choose_model, inputs_fingerprint
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.ledger.own_books import betting_settings
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.club_facts import load_club_facts
from soccerbet_tui.store.matches import matches_token
from soccerbet_tui.store.saved import fingerprint
from soccerbet_tui.store.systems import count_variation
from soccerbet_tui.store.tables import load_screened
from soccerbet_tui.tips.edge_record import EdgeRecord
from soccerbet_tui.tips.policy import Policy

Records = Mapping[int, EdgeRecord]  # By cut-off.


class PlacedBet(NamedTuple):
    match: Match
    selection: Selection
    book: str
    odds: Odds
    probability: float
    edge: float
    stake: float
    profit: float
    clv: float | None


def placed_bets(bets: Bets, match_at: Callable[[int], Match]) -> Iterator[PlacedBet]:
    figures = np.column_stack([bets.probability, bets.edge, bets.stake, bets.profit]).tolist()
    for index, (probability, edge, stake, profit) in enumerate(figures):
        match, odds = match_at(int(bets.row[index])), exact_odds(float(bets.odds[index]))
        clv = None if np.isnan(bets.clv[index]) else float(bets.clv[index])
        selection, book = bets.selection(index), bets.book[index]
        yield PlacedBet(match, selection, book, odds, probability, edge, stake, profit, clv)


@dataclass(frozen=True)
class Replay:
    """A model's forecasts of a trial's matches, each from what was known at the time."""

    workspace: Workspace
    trial: Trial
    model: ModelInfo
    table: MatchTable
    forecasts: Forecasts

    @cached_property
    def matches(self) -> list[Match]:
        return matches_of(self.workspace, self.table.match_id)

    @cached_property
    def settings(self) -> Settings:
        changes: dict[str, Any] = dict(self.trial.limits)
        return replace(betting_settings(self.workspace), **changes)

    def scores(self) -> dict[str, scores.Scores]:
        """The model's and the market's, on the same matches."""
        return scores.score_together(self._beside_the_market, self.table)

    def calibration(self) -> dict[str, dict[str, list[diagnostics.Bin]]]:
        rows = scores.shared_matches(self._beside_the_market, self.table)
        results = self.table[rows].results
        return {
            name: diagnostics.calibration(probabilities[rows], results)
            for name, probabilities in self._beside_the_market.items()
        }

    @cached_property
    def _beside_the_market(self) -> dict[str, Floats]:
        return scores.beside_the_market(self.model.name, self.forecasts, self.table)

    def weight(self) -> Weight:
        return weight_beside_market(self.forecasts.result, self.table)

    def remarks(self) -> list[str]:
        """For a model of the user's own: whether it adds anything to the market."""
        if self.model.is_built_in:
            return []
        name = self.model.name
        return [
            *filter(None, (self.weight().sentence(name), hindsight_warning(self.workspace, name)))
        ]

    def draws(self) -> list[tuple[Match, float, float]]:
        """Each match's chance of a draw: the market's, then the model's."""
        rows, implied, modelled = diagnostics.draw_chances(self.table, self.forecasts)
        matches = [self.matches[row] for row in rows.tolist()]
        return list(zip(matches, implied.tolist(), modelled.tolist(), strict=True))

    def goal_differences(self) -> list[diagnostics.LeadSpread]:
        return diagnostics.goal_differences(self.table)


@dataclass(frozen=True)
class Betting:
    """A strategy's bets. The replay need hold only the matches that they are on."""

    replay: Replay
    bets: Bets
    coverage: Coverage

    def luck(self, workspace: Workspace) -> Luck:
        """Asking counts this trial among the variations tried."""
        trial = self.replay.trial
        strategy = replace(trial.strategy, where=tuple(sorted(trial.strategy.where)))
        terms = sorted(trial.leagues), trial.first, trial.last, sorted(trial.options.items())
        tried = fingerprint(self.replay.model.name, terms, strategy)
        return Luck(chance_by_luck(self.bets), count_variation(workspace.folder, tried))

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.bets, self.replay.trial.strategy.bankroll)

    def by(self, grouping: str) -> dict[str, Summary]:
        replay = self.replay
        seasons = [match.season for match in replay.matches] if grouping == "season" else None
        bankroll, days = replay.trial.strategy.bankroll, self.coverage.priced_days
        return breakdown(self.bets, replay.table, grouping, bankroll, seasons, days)

    def placed(self, rows: slice = slice(None)) -> Iterator[PlacedBet]:
        return placed_bets(self.bets[rows], self.replay.matches.__getitem__)

    def left_out(self) -> str:
        """Which played matches could not be bet on. Empty if there are none."""
        seen, name = self.coverage, self.replay.model.name
        total = len(seen.played_days)
        unpriced = total - seen.not_forecast - len(seen.priced_days)
        causes = (
            (seen.not_forecast, f"with no forecast from {name}"),
            (unpriced, "with no believable price from that source"),
        )
        found = " and ".join(f"{count:,} {cause}" for count, cause in causes if count)
        return found and f"Left out, of {total:,} played matches: {found}."

    def why_no_bets(self) -> str:
        """Empty if there are bets."""
        if len(self.bets):
            return ""
        seen, model = self.coverage, self.replay.model
        played = counted(len(seen.played_days), "played match", "played matches")
        if not len(seen.played_days):
            return "No played match is stored for these leagues and dates."
        if not seen.books:
            return f"No early prices for the {played}, and closing prices never stand in for them."
        if seen.not_forecast and not seen.forecast:
            return f"{model.name} has no forecast for the {played}."
        if not len(seen.priced_days):
            held = ", ".join(sorted(seen.books))
            return f"Those prices are not stored for these matches and markets. Try {held}."
        if not seen.has_edges and model.result_only:
            return f"{model.name} forecasts only home, draw and away."
        if (
            self.replay.trial.strategy.rule == "staked"
            and not Policy.of(model, self.replay.workspace.settings).stakes_tips
        ):
            return f"{model.name} is unproven, so the app stakes none of its tips. Try value."
        return f"No bet in {played} met the strategy's conditions."


@dataclass(frozen=True)
class Backtest(Betting):
    """With every match of the trial, and every price that could have been taken."""

    board: Board
    known: Circumstances

    @cached_property
    def _every_bet(self) -> Bets:
        """A unit on every priced selection, taken or not."""
        return settle(self.board, ~np.isnan(self.board.edge), self.replay.table)

    def where(self, trial: Trial, progress: Progress = silent) -> "Backtest":
        """The same prices and forecasts, for a trial that differs only in its conditions."""
        replay = replace(self.replay, trial=trial)
        vars(replay)["matches"] = self.replay.matches  # Slow to read again.
        chosen = choose(self.board, trial.strategy, replay.settings, self.known)
        bets = self._every_bet[chosen[~np.isnan(self.board.edge)]]
        bets = stake_bets(
            bets, replay.table, replay.forecasts, trial.strategy, replay.settings, progress
        )
        return replace(self, replay=replay, bets=bets)

    def running_totals(self) -> diagnostics.RunningTotals:
        return diagnostics.running_totals(self.bets, self.replay.table)

    def response_curve(self) -> list[Summary]:
        """Every priced selection, in ten groups by claimed edge."""
        return diagnostics.response_curve(self._every_bet)


def replay_model(workspace: Workspace, trial: Trial, progress: Progress = silent) -> Replay:
    model = choose_model(workspace, trial.model).info
    span = trial.leagues, trial.first, trial.last
    table, forecasts = forecast_range(workspace, model.name, *span, trial.options, progress)
    return Replay(workspace, trial, model, table, forecasts)


def run_backtest(workspace: Workspace, trial: Trial, progress: Progress = silent) -> Backtest:
    replay = replay_model(workspace, trial, progress)
    progress(0, 1, "Reading prices")
    prices, believed = load_screened(workspace.cache, workspace.clock, replay.table)
    return bet_on(replay, prices, progress, believed)


def backtest_inputs(workspace: Workspace, trial: Trial) -> str:
    """Changes with anything that a backtest reads, except its conditions."""
    choice = choose_model(workspace, trial.model, trial.options)
    plain = replace(trial, strategy=replace(trial.strategy, where=())), trial.strategy.picks_by_edge
    seen = [inputs_fingerprint(workspace, choice, code, date.max) for code in trial.leagues]
    moment = workspace.clock.as_of, workspace.clock.today(), matches_token(workspace.cache)
    return fingerprint(workspace.folder, plain, seen, moment, betting_settings(workspace))


def bet_on(
    replay: Replay, prices: PriceTable, progress: Progress = silent, believed: Mask | None = None
) -> Backtest:
    """`prices` are the early ones, row for row with the replay's table."""
    cutoffs = set(cutoff_day(replay.table.day).tolist())
    records = records_for(replay.workspace, replay.trial, cutoffs, progress)
    return _placed(replay, *lay_out(replay, prices, records, believed), progress)


def records_for(
    workspace: Workspace, trial: Trial, cutoffs: Collection[int], progress: Progress
) -> Records:
    """Empty unless the trial stakes tips by the model's record."""
    if trial.strategy.rule != "staked":
        return {}
    choice = choose_model(workspace, trial.model, trial.options)
    return edge_records(workspace, choice, cutoffs, progress) if choice.info.anchored else {}


def lay_out(
    replay: Replay, prices: PriceTable, records: Records, believed: Mask | None
) -> tuple[Board, Coverage, Circumstances]:
    """All that the strategy chooses from."""
    table, forecasts, strategy = replay.table, replay.forecasts, replay.trial.strategy
    for book in strategy.prices:
        if book not in (*PRICE_SOURCES, *books.NAMED, *prices.books):
            raise UserError(
                f"{quoted(book)} is not a bookmaker with stored prices. "
                f"Choose {', '.join(PRICE_SOURCES)} or a bookmaker such as bet365."
            )
    settings = replay.settings
    tipster = _tipster(replay, records) if strategy.rule == "staked" else None
    board = make_board(
        table, forecasts, prices, strategy, settings, replay.model.anchored, tipster, believed
    )
    known = circumstances(
        replay.workspace, replay.trial.leagues, table.match_id.tolist(), table.day
    )
    return board, Coverage.of(table, forecasts, prices, board), known


def circumstances(
    workspace: Workspace, leagues: Sequence[str], match_ids: list[str], day: Ints
) -> Circumstances:
    """The clubs' results are read only if a condition asks about them."""

    @cache
    def facts() -> ClubFacts:
        days = day.tolist() or [workspace.clock.today().toordinal()]
        return load_club_facts(workspace.cache, workspace.clock, leagues, min(days), max(days))

    return Circumstances(day, cache(lambda name: facts().fact(name, match_ids)))


def _placed(
    replay: Replay,
    board: Board,
    coverage: Coverage,
    known: Circumstances,
    progress: Progress,
) -> Backtest:
    table, forecasts, strategy = replay.table, replay.forecasts, replay.trial.strategy
    bets = bet_on_board(board, table, forecasts, strategy, replay.settings, progress, known)
    return Backtest(replay, bets, coverage, board, known)


def _tipster(replay: Replay, records: Records) -> Tipster:
    table, settings = replay.table, replay.settings
    min_edge, max_odds = replay.trial.strategy.limits(settings)
    policy = Policy.of(replay.model, settings)._replace(min_edge=min_edge, max_odds=max_odds)
    kickoffs = np.zeros(len(table)) if table.kickoff is None else np.nan_to_num(table.kickoff)
    not_started = map(cache(_starts_after_cutoff), table.day.tolist(), kickoffs.tolist())
    leagues = [code for code in table.leagues if competition(code).is_league]
    return Tipster(policy, records, np.fromiter(not_started, bool), table.in_leagues(leagues))


def _starts_after_cutoff(day: int, kickoff: float) -> bool:
    when = date.fromordinal(day)
    return starts_at(when, from_epoch(int(kickoff)) if kickoff else None) > cutoff(when)
