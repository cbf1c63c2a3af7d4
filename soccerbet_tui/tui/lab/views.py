"""What each of the Lab's tabs shows. All is worked out in the worker, so it must pickle."""

import math
import pickle
from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.core.text import counted
from soccerbet_tui.evaluation.diagnostics import Bin, RunningTotals
from soccerbet_tui.evaluation.placed_bets import Bets
from soccerbet_tui.evaluation.strategy import GROUPINGS, hundredths
from soccerbet_tui.evaluation.summary import Summary
from soccerbet_tui.services.lab.backtest import (
    Backtest,
    Replay,
    backtest_inputs,
    placed_bets,
    run_backtest,
)
from soccerbet_tui.services.lab.comparison import compare_models
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.drawing import Labeller, Limits, Series
from soccerbet_tui.tui.kit.formats import Formats, day_text
from soccerbet_tui.tui.kit.spans import Span, Styled
from soccerbet_tui.tui.lab import tables
from soccerbet_tui.tui.lab.tables import LabTable

PAGE = 100
_MOST_DOTS = 1200  # More would only fill the same cells.
_PERCENT = "{:.0%}".format


class LabView(NamedTuple):
    table: LabTable = LabTable()
    series: Sequence[Series] = ()
    x_format: Labeller = _PERCENT
    y_format: Labeller = _PERCENT
    caption: str = ""  # For a chart.
    page: str = ""  # Which of its tab's pages this is.

    @property
    def x_limits(self) -> Limits:
        """A little wider than the points, so that none sits on the frame."""
        across = [x for each in self.series for x in each.x]
        low, high = min(across, default=0), max(across, default=0)
        room = (high - low) / 50
        return (low - room, high + room) if room else None


class BetPages:
    """Matches stay pickled until shown: unpacking them all at once would hold up the keys."""

    def __init__(self, bets: Bets, matches: Sequence[bytes], formats: Formats) -> None:
        self._bets, self._formats = bets, formats
        self._matches = {row: matches[row] for row in bets.row.tolist()}

    def __len__(self) -> int:
        return max(math.ceil(len(self._bets) / PAGE), 1)

    def __getitem__(self, page: int) -> LabView:
        count = len(self._bets)
        first, last = page * PAGE, min(page * PAGE + PAGE, count)
        placed = placed_bets(self._bets[first:last], lambda row: pickle.loads(self._matches[row]))
        return LabView(
            tables.bets(placed, self._formats), page=f"{first + 1:,}-{last:,} of {count:,}"
        )


TabContent = Sequence[LabView] | BetPages


class Findings(NamedTuple):
    title: str
    headline: list[Styled]
    remarks: list[Styled]  # For a tall screen.
    tabs: dict[str, TabContent]


class _Groundwork(NamedTuple):
    """A backtest, with the tabs that its conditions make no difference to."""

    backtest: Backtest
    matches: list[bytes]
    remarks: list[str]
    scores: LabTable
    tabs: dict[str, TabContent]


_latest: dict[str, _Groundwork] = {}  # Kept in the worker, so that a new condition runs at once.


def investigate(workspace: Workspace, trial: Trial, progress: Progress = silent) -> Findings:
    groundwork = _groundwork(workspace, trial, progress)
    backtest, formats = groundwork.backtest.where(trial, progress), Formats(workspace)
    progress(0, 1, "Summing up")
    grouped = {grouping: backtest.by(grouping) for grouping in GROUPINGS}
    totals = backtest.running_totals()
    by_season, by_market = (tables.groups(by, grouped[by], formats) for by in ("season", "market"))
    tabs: dict[str, TabContent] = {
        **groundwork.tabs,
        "bank": [_bankroll(totals, trial.strategy.bankroll, by_season, formats)],
        "edge": [_edge(totals, backtest.summary, by_market, formats)],
        "tables": [
            LabView(tables.returns_by_group(grouped, formats), page="returns"),
            LabView(tables.stakes_by_group(grouped, formats), page="stakes"),
            LabView(groundwork.scores, page="scores beside the market's"),
        ],
        "bets": BetPages(backtest.bets, groundwork.matches, formats),
    }
    headline, luck = tables.headline(backtest, formats), backtest.luck(workspace)
    if len(backtest.bets):
        headline += tables.cautions(grouped["half"], luck)
    headline += [Span(remark, "muted") for remark in groundwork.remarks]
    left_out = backtest.left_out() if len(backtest.bets) else ""
    notes: list[Styled] = [Span(left_out, "muted")] if left_out else []
    return Findings(_title(backtest), headline, notes, tabs)


def _groundwork(workspace: Workspace, trial: Trial, progress: Progress) -> _Groundwork:
    inputs = backtest_inputs(workspace, trial)
    if not (groundwork := _latest.get(inputs)):
        _latest.clear()
        backtest = run_backtest(workspace, trial, progress)
        replay = backtest.replay
        scores = tables.scores(replay.scores())
        tabs: dict[str, TabContent] = {
            "calibration": [_calibration(*each, scores) for each in replay.calibration().items()],
            "response": [_response(backtest.response_curve())],
            "draws": [_draws(replay)],
            "goals": [LabView(tables.box_plots(replay.goal_differences()))],
        }
        backtest.known.club_fact("played")  # Reads the clubs' results, for any later condition.
        matches = [pickle.dumps(match) for match in replay.matches]
        groundwork = _Groundwork(backtest, matches, replay.remarks(), scores, tabs)
        _latest[inputs] = groundwork
    return groundwork


def rank(
    workspace: Workspace, trial: Trial, models: Sequence[str], progress: Progress = silent
) -> TabContent:
    return [LabView(tables.ranking(*compare_models(workspace, trial, models, progress)))]


def _title(backtest: Backtest) -> str:
    replay, strategy = backtest.replay, backtest.replay.trial.strategy
    leagues = replay.trial.leagues
    where = " ".join(leagues) if 0 < len(leagues) <= 3 else counted(len(leagues), "league")
    parts = (replay.model.name, where, strategy.rule, "+".join(strategy.prices), strategy.staking)
    return " · ".join(parts)


def _over_time(totals: RunningTotals, formats: Formats) -> LabView:
    long = bool(totals.days) and totals.days[-1] - totals.days[0] > 240
    return LabView(x_format=partial(_day_label, long), y_format=partial(_money_label, formats))


def _day_label(long: bool, day: float) -> str:
    moment = date.fromordinal(round(day))
    return f"{moment:%b %Y}" if long else day_text(moment)


def _money_label(formats: Formats, amount: float) -> str:
    return formats.money(hundredths(amount)).removesuffix(".00")


def _bankroll(totals: RunningTotals, start: float, table: LabTable, formats: Formats) -> LabView:
    ends = totals.days[:1] + totals.days[-1:]
    series = [
        Series(ends, [start] * len(ends), tone="edge"),
        Series(totals.days, [start + profit for profit in totals.profit], "bankroll"),
    ]
    caption = f"from {formats.money(hundredths(start))}"
    return _over_time(totals, formats)._replace(table=table, series=series, caption=caption)


def _edge(totals: RunningTotals, total: Summary, table: LabTable, formats: Formats) -> LabView:
    lines = (
        ("claimed", totals.claimed, "warning"),
        ("at the close", totals.closing if total.clv is not None else [], "value"),
        ("realised", totals.profit, "accent"),
    )
    # With its final figure beside it, each line can be told without colour.
    series = [
        Series(totals.days, y, f"{name} {formats.money(hundredths(y[-1]), signed=True)}", tone)
        for name, y, tone in lines
        if y
    ]
    return _over_time(totals, formats)._replace(table=table, series=series)


def _diagonal(values: Sequence[float]) -> Series:
    """Where a perfect forecast would lie."""
    ends = [min(values), max(values)] if values else []
    return Series(ends, ends, tone="edge")


def _calibration(name: str, lines: Mapping[str, Sequence[Bin]], scores: LabTable) -> LabView:
    series = [
        Series([each.forecast for each in bins], [each.observed for each in bins], tone=side)
        for side, bins in lines.items()
    ]
    points = [each._replace(label=each.tone, marker=each.tone[0].upper()) for each in series]
    diagonal = _diagonal([x for each in series for x in each.x])
    caption = f"observed, against the forecast of {name}"
    return LabView(scores, [diagonal, *series, *points], caption=caption, page=name)


def _response(curve: Sequence[Summary]) -> LabView:
    claimed = [group.claimed_edge or 0.0 for group in curve]
    closed = [(x, group.clv) for x, group in zip(claimed, curve, strict=True) if group.clv]
    yields = [group.yield_ or 0.0 for group in curve]
    series = [
        _diagonal(claimed),
        Series([x for x, _ in closed], [clv for _, clv in closed], "CLV", "value"),
        Series(claimed, yields),
        Series(claimed, yields, "yield", marker="●"),
    ]
    signed, caption = "{:+.0%}".format, "every price, in ten groups by claimed edge"
    return LabView(tables.response(curve), series, signed, signed, caption)


def _draws(replay: Replay) -> LabView:
    draws = replay.draws()
    shown = draws[:: len(draws) // _MOST_DOTS + 1]
    implied, modelled = [each[1] for each in shown], [each[2] for each in shown]
    sample = f"{len(shown):,} of " * (len(shown) < len(draws))
    caption = (
        f"Draw chance: {replay.model.name} against the market, "
        f"in {sample}{counted(len(draws), 'match', 'matches')}"
    )
    return LabView(
        series=[_diagonal(implied), Series(implied, modelled, marker=".")], caption=caption
    )
