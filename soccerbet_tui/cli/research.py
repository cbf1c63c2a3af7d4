"""`research` and `club`."""

from collections.abc import Callable, Iterable
from datetime import date

import click

from soccerbet_tui.cli.columns import Kind, columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.ledger.options import print_numbered
from soccerbet_tui.cli.options import (
    Command,
    format_option,
    from_option,
    league_option,
    model_option,
)
from soccerbet_tui.cli.output import OutputRow, match_row, print_rows, say
from soccerbet_tui.core.competitions.games import Game, clubs_of
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.services.clubs import page
from soccerbet_tui.services.clubs.disagreement import why_it_differs
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.clubs.research import Research, research
from soccerbet_tui.services.forecasts.fixtures import load_fixtures
from soccerbet_tui.services.workspace import Workspace

_CHANCES = columns_of("p_win p_draw p_lose")
_GAME = columns_of("match_id date club venue opponent")
_FIXTURE_COLUMNS = columns_of(_GAME, "kickoff", _CHANCES, "fair_odds")
_RESULT_COLUMNS = columns_of(_GAME, "result goals_for goals_against fair_odds points_over_market")
_FIGURE_COLUMNS = columns_of(
    "figure home away league", home=Kind.NUMBER, away=Kind.NUMBER, league=Kind.NUMBER
)
_REFEREE_COLUMNS = columns_of("referee matches cards reds")
_BET_COLUMNS = columns_of("bet_id date match selection odds stake status profit clv")


def _show_option(*views: str) -> Callable[[Command], Command]:
    choice = click.Choice(views, case_sensitive=False)
    return click.option("--show", type=choice, default=views[0], help=f"Default: {views[0]}.")


@click.command("research")
@click.argument("match_id")
@_show_option("figures", "results", "meetings", "referee")
@model_option
@format_option
@pass_workspace
def research_command(workspace: Workspace, match_id: str, show: str, model: str | None) -> None:
    """A match's two clubs side by side, and why the model differs from the market.

    Results give the closing odds on the club, without the margin.
    """
    found = research(workspace, find_match(workspace, match_id), compute=True)
    if show == "figures":
        print_rows(_FIGURE_COLUMNS, _figure_rows(found))
        [fixture] = load_fixtures(workspace, [found.match], model, compute=True)
        for remark in filter(None, (found.basis, found.referee_note, why_it_differs(fixture))):
            say(remark)
    elif show == "referee":
        rows = [dict(zip(_REFEREE_COLUMNS, found.referee, strict=True))] if found.referee else []
        print_rows(_REFEREE_COLUMNS, rows)
    else:
        recent = [game for form in found.clubs for game in form.recent]
        games = found.meetings if show == "meetings" else recent
        print_rows(_RESULT_COLUMNS, map(_game_row, games))


@click.command("club")
@click.argument("name")
@_show_option("results", "fixtures", "rating", "bets")
@league_option
@from_option
@model_option
@format_option
@pass_workspace
def club_command(
    workspace: Workspace,
    name: str,
    show: str,
    leagues: tuple[str, ...],
    first: date | None,
    model: str | None,
) -> None:
    """A club's results, coming fixtures or rating, or your bets on it.

    Results go back two years, or to --from, and give the closing odds without the margin.
    """
    if first and show != "results":
        raise click.UsageError("--from applies only to results.")
    club = page.club_called(workspace, name, leagues)
    if show == "results":
        games = page.club_results(workspace, club, first, compute=True)
        print_rows(_RESULT_COLUMNS, map(_game_row, games))
    elif show == "fixtures":
        games = page.club_fixtures(workspace, club, model)
        print_rows(_FIXTURE_COLUMNS, map(_game_row, games))
    elif show == "rating":
        rows = ({"date": day, "rating": x} for day, x in page.club_rating(workspace, club))
        print_rows(columns_of("date rating"), rows)
    else:
        print_numbered(_BET_COLUMNS, map(_bet_row, page.club_bets(workspace, club)))


def _figure_rows(found: Research) -> Iterable[OutputRow]:
    home, away = (form.figures for form in found.clubs)
    for name in home:
        yield {
            "figure": name,
            "home": home[name],
            "away": away[name],
            "league": found.usual.get(name),
        }


def _game_row(game: Game) -> OutputRow:
    return {
        **match_row(game.match),
        **dict(zip(_CHANCES, game.own_chances or (), strict=False)),
        **dict(zip(("goals_for", "goals_against"), game.score or (), strict=False)),
        "club": clubs_of(game.match)[game.side].name,
        "venue": game.venue,
        "opponent": game.opponent.name,
        "result": game.result,
        "fair_odds": game.fair_odds,
        "points_over_market": game.over_market,
    }


def _bet_row(bet: Bet) -> OutputRow:
    named = {"date": bet.day, "match": bet.title, "selection": bet.pick, "odds": bet.price}
    return {name: getattr(bet, name) for name in _BET_COLUMNS.keys() - named} | named
