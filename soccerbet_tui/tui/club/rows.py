"""Results and fixtures as rows, for the clubs tab and a club's page."""

from collections.abc import Hashable, Iterable
from datetime import date
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.games import Club, Game
from soccerbet_tui.tui.kit.columns import Column, Name, Row, section
from soccerbet_tui.tui.kit.form import form_letters
from soccerbet_tui.tui.kit.formats import Formats, percent, sign_tone
from soccerbet_tui.tui.kit.spans import Span, Styled, spans

_HALF_A_YEAR = 182


class ClubKey(NamedTuple):
    """The key of a row on which Enter opens a club's page."""

    club: Club
    place: Hashable = None  # Tells a club's rows apart.


def result_rows(
    games: Iterable[Game], formats: Formats, room: int, title: str, today: date
) -> list[Row]:
    columns = [
        *_leading(),
        Column(),
        Column("close", right=True),
        Column("±pts", right=True, drop=1),
        Column("xG", right=True, drop=3),
        Column("shots", right=True, drop=4),
    ]
    rows = [
        Row(
            ClubKey(game.opponent, (title, game.match.match_id)),
            [
                *_fixture_cells(game, formats, today),
                spans(form_letters(game.result), " {}-{}".format(*game.score or "??")),
                formats.odds(game.fair_odds and round(game.fair_odds, 2)),
                signed(game.over_market, 1),
                _pair(game, "xg", ".1f"),
                _pair(game, "shots", ".0f"),
            ],
        )
        for game in games
    ]
    return section(title, columns, rows, room)


def fixture_rows(games: Iterable[Game], formats: Formats, room: int, title: str) -> list[Row]:
    columns = [*_leading(), *(Column(name, right=True) for name in ("win", "draw", "lose"))]
    rows = [
        Row(
            ClubKey(game.opponent, game.match.match_id),
            [
                *_fixture_cells(game, formats, formats.now.date()),
                *(percent(chance, 0) for chance in game.own_chances or ()),
            ],
        )
        for game in games
    ]
    return section(title, columns, rows, room)


def signed(number: float | None, places: int) -> Span:
    if number is None:
        return Span("")
    return Span(f"{number:+z.{places}f}", sign_tone(round(number, places)))


def _leading() -> list[Column]:
    return [Column(), Column(shrink=9, grow=True, wants=13), Column(drop=2)]


def _fixture_cells(game: Game, formats: Formats, today: date) -> list[Styled]:
    day, league = formats.match_day(game.match), competition(game.match.league)
    when = f"{day.day:2} {day:%b}" if (today - day).days < _HALF_A_YEAR else f"{day:%b %Y}"
    return [
        Span(when, "muted"),
        [Span(f"{game.venue[0].upper()} ", "muted"), Name(game.opponent.name)],
        Span("" if league.is_league else league.code, "muted"),
    ]


def _pair(game: Game, name: str, style: str) -> Span:
    own, other = game.pair(name)
    return Span(f"{own:{style}}-{other:{style}}" if own + other >= 0 else "", "muted")
