"""The coming week: `fixtures`, `value` and `quote`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import click

from soccerbet_tui.cli.columns import Kind, columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.options import Parsed, format_option, league_option, model_option
from soccerbet_tui.cli.output import (
    MATCH_COLUMNS,
    RESULT_COLUMNS,
    is_table,
    match_row,
    print_rows,
    say,
)
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.markets.selections import Selection, parse_selection
from soccerbet_tui.core.prices.books import book_key, book_title
from soccerbet_tui.core.prices.odds import Odds, format_odds, parse_odds
from soccerbet_tui.core.prices.references import SAME_AGE, adds_up
from soccerbet_tui.core.prices.value import Judgement, Tier, round_up_odds
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.core.text import counted
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.services.clubs.leagues import resolve_leagues
from soccerbet_tui.services.clubs.matches import find_match
from soccerbet_tui.services.ledger.accounts import bankroll
from soccerbet_tui.services.ledger.limits import limit_reached
from soccerbet_tui.services.prices.providers import polymarket_hint
from soccerbet_tui.services.prices.typed import note_prices
from soccerbet_tui.services.week.rounds import load_fixture, upcoming
from soccerbet_tui.services.week.tip_log import log_tips
from soccerbet_tui.services.week.value import ValueBoard, find_value
from soccerbet_tui.services.workspace import Workspace

_TIE_COLUMNS = columns_of("home_qualifies away_qualifies")
_VALUE_COLUMNS = columns_of(
    MATCH_COLUMNS, "tier selection book odds probability edge min_odds stake"
)
_BRIEF_COLUMNS = columns_of("day match selection book odds take edge stake", take=Kind.ODDS)
_WEEK_COLUMNS = columns_of("day league match", RESULT_COLUMNS)
_ROOM_FOR_CLUBS, _ROOM_BESIDE_TIES = 37, 25  # Of 80 columns.
_ROOM_FOR_WORDS = 41  # Of 80 columns, after the day, the figures and the gaps.
_NARROWEST_MATCH = 11


@click.command()
@league_option
@model_option
@click.option("--wide", is_flag=True, help="Add the match ids, seasons and dates.")
@format_option
@pass_workspace
def fixtures_command(
    workspace: Workspace, leagues: Sequence[str], model: str | None, wide: bool
) -> None:
    """The matches of the next seven days, with the model's probabilities.

    With a cup tie among them, a row ends with each side's chance to qualify.
    """
    week = upcoming(workspace, resolve_leagues(workspace, leagues), model, compute=True)
    rows = []
    for fixture in week:
        result = fixture.forecast.result if fixture.forecast else ()
        rows.append(match_row(fixture.match) | dict(zip(RESULT_COLUMNS, result, strict=False)))
        rows[-1] |= zip(_TIE_COLUMNS, fixture.to_qualify or (), strict=False)
    tie_columns = _TIE_COLUMNS if any(fixture.to_qualify for fixture in week) else {}
    if is_table() and not wide:
        room = _ROOM_BESIDE_TIES if tie_columns else _ROOM_FOR_CLUBS
        for row, fixture in zip(rows, week, strict=True):
            row["day"] = fixture.match.when(workspace.settings.zone)
            row["match"] = _shortened(fixture.match, room)
            row["to_qualify"] = " / ".join(f"{p:3.0%}" for p in fixture.to_qualify or ())
        print_rows(_WEEK_COLUMNS | columns_of("to_qualify" if tie_columns else ""), rows)
    else:
        print_rows(MATCH_COLUMNS | RESULT_COLUMNS | tie_columns, rows)
    if not week:
        say(_NO_MATCHES)


@click.command()
@league_option
@model_option
@click.option("--wide", is_flag=True, help="Add the match ids, kick-offs, chances and reasons.")
@format_option
@pass_workspace
def value_command(
    workspace: Workspace, leagues: Sequence[str], model: str | None, wide: bool
) -> None:
    """Value bets, with stakes, and leads, which are unconfirmed and have none.

    Odds are as the bookmaker shows them. Take is the lowest price worth taking.
    The edge is after any commission.
    """
    board = find_value(workspace, resolve_leagues(workspace, leagues), model)
    tips = [*board.value, *board.leads, *board.qualifiers]
    if is_table() and not wide:
        _print_briefly(tips, workspace.settings)
        _say_reasons(board.leads)
    else:
        rows = [match_row(tip.match) | tip._asdict() for tip in tips]
        for row in rows if is_table() else ():
            row["min_odds"] = round_up_odds(row["min_odds"])
        print_rows(_VALUE_COLUMNS | (columns_of("reason") if is_table() else {}), rows)
    say(_summary(board))
    if board.qualifiers:
        picks = counted(len(board.qualifiers), "more lead")
        say(f"Your systems add {picks}, whatever the edge. `system qualifiers` lists them.")
    for fault in board.system_faults:
        say(fault)
    for each in board.elsewhere:
        price = f"{each.selection.title} at {format_odds(each.odds)}, edge {each.edge:+.1%}"
        say(f"Value elsewhere: {each.match.title}, {price}. {each.reason}.")
    if board.unpriced_books:
        say(f"{board.unpriced_note} Type a price that you see there with `quote`.")
    if board.value and bankroll(workspace).total <= 0:
        say("Stakes are a share of your bankroll, which is empty. Record it with `deposit`.")
    elif any(not judgement.stake for judgement in board.value):
        say("A stake is zero where bets on that match, or a cap on stakes, leave no room.")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("match_id")
@click.argument("selection", type=Parsed("selection", parse_selection))
@click.option("--odds", type=Parsed("odds", parse_odds), required=True, help="Such as 2.5 or 6/4.")
@click.option("--book", required=True, help="The bookmaker or exchange that shows it.")
@pass_workspace
def quote_command(
    workspace: Workspace, match_id: str, selection: Selection, odds: Odds, book: str
) -> None:
    """Note a price that you have just seen, and say what it is worth.

    Note every side of a market at an exchange to bring the fair price up to date.
    """
    note_prices(workspace, match_id, book, {selection: odds})
    fixture = load_fixture(workspace, find_match(workspace, match_id), compute=True)
    price = f"{selection.title} at {format_odds(odds)} with {book_title(book_key(book))}"
    say(f"Noted {fixture.match.title}: {price}.")
    if outcome := _exchange_market(fixture, selection, book_key(book)):
        say(outcome)
    judgement = fixture.judge(selection, book_key(book), odds)
    no_view = f"The {fixture.model.name} model cannot price it."
    if not (stopped := limit_reached(workspace)):
        log_tips(workspace, [fixture])
    say(stopped or (_advice(judgement) if judgement else no_view))
    how = "run `sync`" if workspace.settings.polymarket else "see `settings polymarket`"
    if judgement and (hint := polymarket_hint(fixture, judgement, how)):
        say(hint)


_NO_MATCHES = "No matches are stored for the next seven days. Run `sync` to fetch them."


def _print_briefly(tips: Sequence[Judgement], settings: Settings) -> None:
    """Within 80 columns: the clubs' names give way."""
    rows: list[dict[str, Any]] = []
    for tip in tips:
        rows.append(
            {
                "day": tip.match.when(settings.zone).split()[0],
                "selection": tip.selection.title,
                "book": book_title(tip.book),
                "odds": tip.odds,
                "take": round_up_odds(tip.min_odds),
                "edge": tip.edge,
                "stake": tip.stake if tip.tier is Tier.VALUE else None,
            }
        )
    others = (
        max(len(name), *(len(row[name]) for row in rows), 0) for name in ("selection", "book")
    )
    room = _ROOM_FOR_WORDS - sum(others)
    for row, tip in zip(rows, tips, strict=True):
        row["match"] = _shortened(tip.match, room)
    print_rows(_BRIEF_COLUMNS, rows)


def _say_reasons(leads: Sequence[Judgement]) -> None:
    by_reason = defaultdict(list)
    for tip in leads:
        by_reason[tip.reason].append(f"{tip.match.title}, {tip.selection.title}")
    for reason, alike in by_reason.items():
        say(
            f"No stake on {alike[0] if len(alike) == 1 else counted(len(alike), 'lead')}: {reason}."
        )


def _shortened(match: Match, width: int) -> str:
    """`Werder Bre v Union Berl`, which the other commands still take for the match."""
    home, away = match.home, match.away
    while len(home) + len(away) + 3 > max(width, _NARROWEST_MATCH):
        home, away = (home[:-1], away) if len(home) > len(away) else (home, away[:-1])
    return f"{home.rstrip()} v {away.rstrip()}"


def _summary(board: ValueBoard) -> str:
    if board.stopped:
        return board.stopped
    if not board.fixtures:
        return _NO_MATCHES
    if not board.priced:
        return "No match that has yet to start has prices, so none could be judged. Run `sync`."
    found = f"{counted(len(board.value), 'value bet')} and {counted(len(board.leads), 'lead')}"
    return f"{found} in {counted(board.priced, 'priced match', 'priced matches')}."


def _exchange_market(fixture: Fixture, selection: Selection, book: str) -> str:
    """What became of the exchange's whole market, if this price has completed it."""
    key = ("typed", book, selection.market, selection.market_line)
    typed = next((each for each in fixture.prices.lines if each.key == key), None)
    if typed is None or fixture.now - typed.seen_at > SAME_AGE:
        return ""
    if typed in fixture.prices.believed:
        return f"Fair prices now use these {book_title(book)} odds."
    fault = "look swapped" if adds_up(typed.odds) else "do not add up to about 100%"
    return f"These {book_title(book)} odds {fault}, so fair prices do not use them."


def _advice(judgement: Judgement) -> str:
    kind = "Only a lead" if judgement.tier is Tier.LEAD else "Not value"
    tier = f"{kind}: {judgement.reason}." if judgement.reason else "A value bet."
    if judgement.tier is Tier.VOID:
        return tier
    lowest = format_odds(round_up_odds(judgement.min_odds))
    cut = f" ({judgement.correction})" if judgement.correction else ""
    return f"{tier} Edge {judgement.edge:+.1%}{cut}; the lowest price worth taking is {lowest}."
