"""A history cut into spans and shared between processes gives the same as one piece."""

import os
import time
from dataclasses import fields
from datetime import date

import numpy as np
import pytest

from soccerbet_tui.core.errors import TooManyClubsError
from soccerbet_tui.core.markets.selections import Market, parse_selections
from soccerbet_tui.core.prices.screening import believable
from soccerbet_tui.core.progress import Cancelled, silent
from soccerbet_tui.evaluation.conditions import parse_conditions
from soccerbet_tui.evaluation.placed_bets import Bets
from soccerbet_tui.evaluation.strategy import GROUPINGS, Strategy
from soccerbet_tui.models.catalogue import MODELS
from soccerbet_tui.services.forecasts import figures, spans
from soccerbet_tui.services.forecasts.history import forecast_span
from soccerbet_tui.services.forecasts.model_choice import choose_model
from soccerbet_tui.services.lab.backtest import replay_model, run_backtest
from soccerbet_tui.services.lab.betting import run_betting
from soccerbet_tui.services.lab.comparison import compare_models
from soccerbet_tui.services.lab.selections import past_forecasts, past_probabilities
from soccerbet_tui.services.lab.trials import Trial
from soccerbet_tui.services.worker import sharing
from soccerbet_tui.services.worker.sharing import Part, share
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.simulated.files import World, season_files
from soccerbet_tui.store import prices
from soccerbet_tui.store.tables import load_screened, load_table
from tests.evaluation.priced_league import as_csv, league_rows
from tests.listings import store_matches

LEAGUES = ("E0", "D1", "E1")
FIRST = date(2023, 10, 1)
MANY = 100_000


@pytest.fixture(scope="module")
def leagues(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("leagues"))
    for _, content in season_files(World(LEAGUES, clubs=8), range(2022, 2025)):
        store_matches(workspace, content.decode("utf-8-sig"))
    yield workspace
    workspace.close()


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(sharing, "cores", lambda: 2)


def forget(workspace):
    with workspace.cache.transaction() as connection:
        connection.execute("DELETE FROM saved")


def test_spans_join_into_the_stored_order_with_the_same_forecasts(leagues, monkeypatch):
    whole = replay_model(leagues, Trial(LEAGUES, FIRST))
    forget(leagues)
    monkeypatch.setattr(spans, "_MATCHES_A_SPAN", 1)
    assert len(spans.split(leagues, LEAGUES, FIRST, None)) == 4
    cut = replay_model(leagues, Trial(LEAGUES, FIRST))
    stored = load_table(leagues.cache, leagues.clock, LEAGUES, FIRST)
    assert cut.table.match_id.tolist() == stored.match_id.tolist()
    for names, column in (("clubs", "teams"), ("countries", "teams"), ("leagues", "league")):
        ours, theirs = (
            np.array(getattr(t, names))[getattr(t, column)] for t in (cut.table, stored)
        )
        assert (ours == theirs).all()
    np.testing.assert_array_equal(cut.table.closing.values, stored.closing.values)
    np.testing.assert_allclose(cut.forecasts.values, whole.forecasts.values, atol=1e-9)


@pytest.mark.parametrize(
    "strategy",
    [
        Strategy(min_edge=-0.03),
        Strategy("staked", min_edge=0.0),
        Strategy(min_edge=0.0, staking="kelly"),
        Strategy("home", where=parse_conditions(["played>3"])),
        Strategy("random", seed=3),
    ],
    ids=lambda strategy: f"{strategy.rule} {strategy.staking}",
)
def test_the_bets_alone_are_those_of_the_whole_backtest(leagues, monkeypatch, strategy):
    trial = Trial(LEAGUES, FIRST, strategy=strategy)
    whole = run_backtest(leagues, trial)
    monkeypatch.setattr(spans, "_MATCHES_A_SPAN", 1)
    alone = run_betting(leagues, trial)
    assert len(whole.bets) > 3
    assert [bet.match for bet in alone.placed()] == [bet.match for bet in whole.placed()]
    for column in fields(Bets)[1:]:
        ours, theirs = (getattr(each.bets, column.name).tolist() for each in (alone, whole))
        assert ours == pytest.approx(theirs, nan_ok=True)
    assert alone.left_out() == whole.left_out()
    for grouping in GROUPINGS:
        ours, theirs = ({k: v.bets for k, v in e.by(grouping).items()} for e in (alone, whole))
        assert ours == theirs


def test_forecasts_are_listed_in_date_order_however_the_history_is_cut(leagues, monkeypatch):
    trial = Trial(LEAGUES, FIRST)
    whole = replay_model(leagues, trial)
    picks = [parse_selections("corners over 9.5"), parse_selections("home & over 2.5")]
    chances = past_probabilities(picks, leagues, whole.table, whole.forecasts)
    monkeypatch.setattr(spans, "_MATCHES_A_SPAN", 1)
    monkeypatch.setattr(figures, "_MATCHES_AT_ONCE", 7)
    listed = figures.past_figures(leagues, trial, figures.result_chances).by_match(leagues)
    assert list(listed) == list(zip(whole.matches, whole.forecasts.result.tolist(), strict=True))
    priced = [chance for _, _, chance in past_forecasts(leagues, trial, picks)]
    assert priced == pytest.approx(chances[~np.isnan(chances)].tolist())


def test_a_comparison_is_that_of_whole_backtests_however_the_history_is_cut(leagues, monkeypatch):
    trial = Trial(LEAGUES, FIRST, model="poisson", strategy=Strategy(markets=(Market.RESULT,)))
    whole = run_backtest(leagues, trial)
    monkeypatch.setattr(spans, "_MATCHES_A_SPAN", 1)
    ranked = compare_models(leagues, trial, ["market", "poisson"]).ranked
    [poisson] = [each for each in ranked if each.model == "poisson"]
    assert poisson.tips == whole.summary and poisson.tips.bets > 3
    assert poisson.scores == pytest.approx(whole.replay.scores()["poisson"])


@pytest.mark.parametrize("model", [name for name, info in MODELS.items() if not info.uses_prices])
def test_a_model_that_is_spared_the_prices_does_not_read_them(leagues, model):
    wanted = choose_model(leagues, model), spans.HistoryPart(("D1",), date(2024, 9, 1), date.max)
    unpriced, spared = forecast_span(leagues, *wanted, with_prices=False)
    forget(leagues)
    priced, given = forecast_span(leagues, *wanted)
    assert priced.early.covered.all() and not unpriced.early.covered.any()
    assert given.covered.any()
    np.testing.assert_array_equal(spared.values, given.values)


def test_a_season_without_prices_is_counted_but_not_forecast(workspace):
    rows = league_rows()
    store_matches(workspace, as_csv(rows))
    old = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,01/09/2001,Elton,Farley,1,0\n"
    store_matches(workspace, old)
    trial = Trial(("E0",), model="poisson")
    alone = run_betting(workspace, trial)
    assert not workspace.cache.query("SELECT 1 FROM saved WHERE slot LIKE 'season:%:2001'")
    whole = run_backtest(workspace, trial)
    assert workspace.cache.query("SELECT 1 FROM saved WHERE slot LIKE 'season:%:2001'")
    assert (alone.summary, alone.left_out()) == (whole.summary, whole.left_out())
    assert f"of {len(rows) + 1:,} played" in alone.left_out()


def test_the_stored_screen_is_the_usual_one_and_goes_with_its_reading(leagues):
    table = load_table(leagues.cache, leagues.clock, LEAGUES)
    lines, believed = load_screened(leagues.cache, leagues.clock, table)
    assert believed.tolist() == believable(lines, table.day).tolist()
    assert not believed.all()
    leagues.cache.query("DELETE FROM readings WHERE prices_id % 10 = 0")
    assert load_screened(leagues.cache, leagues.clock, table)[1] is None


def test_prices_that_change_while_they_are_read_keep_no_reading(workspace, monkeypatch):
    store_matches(workspace, as_csv(league_rows()[:3]))
    cache, read = workspace.cache, prices._read
    cache.query("DELETE FROM readings")
    ids = [key for (key,) in cache.query("SELECT prices_id FROM prices WHERE prices_id % 2 = 0")]

    def read_during_an_import(*arguments):
        prices.delete_prices(cache, ids[:1])
        prices.save_prices(cache, {ids[0]: b""})
        return read(*arguments)

    monkeypatch.setattr(prices, "_read", read_during_an_import)
    prices.make_readings(cache, ids)
    assert cache.query("SELECT prices_id FROM readings") == [(key,) for key in ids[1:]]


def meet(workspace, home, progress=silent):
    """Each process waits for the other to have a part, and says which it is."""
    (workspace.folder / str(os.getpid() == home)).touch()
    while not (workspace.folder / str(os.getpid() != home)).exists():
        progress(0, 1, "")
        time.sleep(0.01)
    return os.getpid()


def die_away_from(workspace, home):
    if meet(workspace, home) != home:
        os._exit(1)
    return home


def refuse(workspace):
    raise TooManyClubsError("Too many.")


def work_for_ever(workspace, home, progress=silent):
    meet(workspace, home)
    (workspace.folder / f"{os.getpid()}.pid").touch()
    while True:
        progress(0, 1, "")
        time.sleep(0.01)


def test_parts_run_in_another_process_too(tmp_path, two_cores):
    parts = [Part(Task(meet, os.getpid()), MANY)] * 2
    here, there = share(Workspace(tmp_path), parts, silent, "")
    assert here == os.getpid() != there


def test_the_next_job_takes_over_the_worker_which_then_ends(tmp_path, two_cores):
    parts = [Part(Task(meet, os.getpid()), MANY)] * 2
    folders = [tmp_path / "first", tmp_path / "second"]
    first, second = (share(Workspace(f), parts, silent, "") for f in folders if not f.mkdir())
    assert first == second
    spares = dict(sharing._spares)
    for timer in spares.values():
        timer.join()
    assert spares and not any(worker.process for worker in spares)


def test_a_dead_workers_part_is_done_at_home(tmp_path, two_cores):
    parts = [Part(Task(die_away_from, os.getpid()), MANY)] * 2
    assert share(Workspace(tmp_path), parts, silent, "") == [os.getpid()] * 2


def test_a_parts_error_keeps_its_kind(tmp_path, two_cores):
    with pytest.raises(TooManyClubsError):
        share(Workspace(tmp_path), [Part(Task(refuse), MANY)] * 3, silent, "")


@pytest.mark.skipif(os.name == "nt", reason="There, signal 0 is Ctrl-C.")
def test_cancelling_ends_the_other_process(tmp_path, two_cores):
    def cancel(*_):
        if len(list(tmp_path.glob("*.pid"))) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        share(Workspace(tmp_path), [Part(Task(work_for_ever, os.getpid()), MANY)] * 2, cancel, "")
    [other] = {int(path.stem) for path in tmp_path.glob("*.pid")} - {os.getpid()}
    with pytest.raises(ProcessLookupError):
        os.kill(other, 0)
