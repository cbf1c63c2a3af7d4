"""A match's two clubs side by side, from what was known before its day. No NumPy."""

import json
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition, competitions_of
from soccerbet_tui.core.competitions.cutoff import round_start
from soccerbet_tui.core.competitions.games import Club, Figures, Game, averages, clubs_of
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.text import counted
from soccerbet_tui.services.clubs.matches import statistics_of
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store import clubs as stored
from soccerbet_tui.store.matches import closing_forecast, input_digest, list_matches
from soccerbet_tui.store.saved import fingerprint, read_saved, save

SAMPLE = 20  # League matches behind each average.
_RECENT = 8
_MEETINGS = 10
_AVERAGES_VERSION = 1  # Raised whenever `averages` changes.
_YEAR = timedelta(days=365)
_DAY = timedelta(days=1)


class ClubForm(NamedTuple):
    club: Club
    recent: list[Game]  # In every competition, the latest first.
    sample: list[Game]  # Those behind the averages.
    figures: Figures  # The averages, and `rest_days`.


class Referee(NamedTuple):
    name: str
    matches: int  # Those of the last two years whose cards are known.
    cards: float | None  # A match, for both sides together.
    reds: int


class Research(NamedTuple):
    match: Match
    clubs: tuple[ClubForm, ClubForm]
    league: str  # The one that `usual` describes. Empty if the clubs share none.
    usual: Figures  # A club's averages there, over the last year.
    meetings: list[Game]  # From the home side's view, the latest first.
    referee: Referee | None
    pending: bool  # The league's averages, or some closing prices, have yet to be worked out.

    @property
    def basis(self) -> str:
        """Which matches the averages come from."""
        parts = [f"Averages a game, over each side's last {SAMPLE} within a year."]
        for club, _, sample, _ in self.clubs:
            others = [game.match.league for game in sample if game.match.league != self.league]
            if self.league and others:
                name = competition(others[0]).name
                parts.append(f"{len(others)} of {club.name}'s {len(sample)} were in {name}.")
            elif len(sample) < SAMPLE:
                parts.append(f"{club.name} has {len(sample) or 'none'} stored.")
        return " ".join(parts)

    @property
    def referee_note(self) -> str:
        if not self.referee:
            return ""
        name, matches, cards, reds = self.referee
        if cards is None:
            return f"Referee {name} has no earlier matches with cards stored."
        period = f"{counted(matches, 'match', 'matches')}, with {counted(reds, 'red')}"
        usual = self.usual.get("cards_for")
        beside = f" The league has {2 * usual:.1f}." if usual else ""
        return f"Referee {name}: {cards:.1f} cards a match in {period}.{beside}"


def research(workspace: Workspace, match: Match, *, compute: bool = False) -> Research:
    """Without `compute`, what is slow and not yet saved is left out, and it is pending."""
    eve = match.date - _DAY
    # A match that is far ahead is judged on the year up to today.
    first = min(eve, workspace.clock.today()) - _YEAR
    home, away = clubs_of(match)
    met = stored.meetings(workspace.cache, workspace.clock, home, away)
    met = [each for each in reversed(met) if each.score and each.date <= eve][:_MEETINGS]
    meetings, pending = games_of(workspace, home, met, compute=compute)
    forms = []
    for club in (home, away):
        listed = stored.club_matches(workspace.cache, workspace.clock, club, first, eve)
        played = [each for each in reversed(listed) if each.score]
        games, unread = games_of(workspace, club, played, compute=compute)
        pending |= unread
        sample = _sample(games)
        last = max((each.date for each in listed if not each.postponed), default=None)
        rest: Figures = {"rest_days": (match.date - last).days if last else None}
        forms.append(ClubForm(club, games[:_RECENT], sample, rest | averages(sample)))
    league = _shared_league(match, forms)
    usual = _league_averages(workspace, league, match.date, compute=compute) if league else {}
    pending |= usual is None
    referee = _referee(workspace, match, first - _YEAR, eve)
    return Research(match, (forms[0], forms[1]), league, usual or {}, meetings, referee, pending)


def games_of(
    workspace: Workspace, club: Club, matches: Sequence[Match], *, compute: bool
) -> tuple[list[Game], bool]:
    """With statistics and closing chances; and whether some of those have yet to be read."""
    cache, clock = workspace.cache, workspace.clock
    closes, unread = stored.stored_closes(cache, clock, (each.match_id for each in matches))
    if compute:
        closes |= {match_id: closing_forecast(cache, clock, match_id) for match_id in unread}
    results = {
        match_id: close.result
        for match_id, close in closes.items()
        if close and Market.RESULT in close.backed
    }
    statistics = statistics_of(workspace, matches)
    games = [
        Game(m, club.side_in(m) or 0, statistics.get(m.match_id, {}), results.get(m.match_id))
        for m in matches
    ]
    return games, bool(unread) and not compute


def _sample(games: Sequence[Game]) -> list[Game]:
    """The matches to average: league ones, or cup ties for a side with no league."""
    played = [game for game in games if not game.match.looks_awarded]
    in_league = [game for game in played if competition(game.match.league).is_league]
    return (in_league or played)[:SAMPLE]


def _shared_league(match: Match, forms: Sequence[ClubForm]) -> str:
    if competition(match.league).is_league:
        return match.league
    home, away = (form.sample[0].match.league if form.sample else "" for form in forms)
    return home if home == away and competition(home).is_league else ""


def _league_averages(
    workspace: Workspace, league: str, day: date, *, compute: bool
) -> Figures | None:
    """Over the year before that day's round. None until they have been worked out."""
    cache, clock = workspace.cache, workspace.clock
    before = min(round_start(day), clock.today())
    inputs = fingerprint(_AVERAGES_VERSION, before, input_digest(cache, clock, [league], before))
    if saved := read_saved(cache, f"averages:{league}", inputs):
        return dict(json.loads(saved))
    if not compute:
        return None
    listed = list_matches(cache, clock, [league], before - _YEAR, before - _DAY)
    played = [match for match in listed if match.score and not match.looks_awarded]
    statistics = statistics_of(workspace, played)
    games = [Game(m, side, statistics.get(m.match_id, {})) for m in played for side in (0, 1)]
    usual = {name: x for name, x in averages(games).items() if not name.startswith("matches")}
    save(cache, [(f"averages:{league}", inputs, json.dumps(usual).encode())])
    return usual


def _referee(workspace: Workspace, match: Match, first: date, last: date) -> Referee | None:
    if not match.referee:
        return None
    leagues = competitions_of(competition(match.league).country)
    cache, clock = workspace.cache, workspace.clock
    matches = stored.referee_matches(cache, clock, match.referee, leagues, first, last)
    statistics = statistics_of(workspace, matches)
    games = [Game(each, 0, statistics.get(each.match_id, {})) for each in matches]
    carded = [game for game in games if sum(game.pair("cards")) >= 0]  # NaN is not.
    cards = sum(sum(game.pair("cards")) for game in carded)
    reds = round(sum(sum(game.pair("reds")) for game in carded))
    return Referee(match.referee, len(carded), cards / len(carded) if carded else None, reds)
