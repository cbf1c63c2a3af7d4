"""What is known of one country's clubs, from the names that earlier imports used."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from soccerbet_tui.core.identity.club_names import listed_as, name_key, respelled
from soccerbet_tui.core.identity.reports import Source

_RESULTS = Source.RESULTS.value  # A plain number is quicker, spelling after spelling.


class Spelling(NamedTuple):
    """One source's name for a club in one season. With no `club`, it waits for the user."""

    league: str
    season: str
    source: int
    name: str
    club: str | None
    reports: int = 0
    candidates: tuple[str, ...] = ()

    @property
    def league_season(self) -> tuple[str, str]:
        return self.league, self.season


class ClubRegister:
    """Names in season files are the clubs; every other source's names are matched to them."""

    def __init__(
        self, country: str, spellings: Iterable[Spelling], aliases: Mapping[str, str]
    ) -> None:
        self.country = country
        self._aliases = aliases
        self._seasons: dict[tuple[str, str], list[Spelling]] = {}
        self._latest: dict[str, str] = {}
        for spelling in sorted(spellings, key=_least_preferred_first):
            self._seasons.setdefault((spelling.league, spelling.season), []).append(spelling)
            if spelling.source == _RESULTS:
                self._latest[name_key(spelling.name)] = spelling.name

    def club_of(self, name: str) -> str:
        """The one spelling of a name that is taken at its word."""
        name = self._aliases.get(name_key(name), name)
        known = listed_as(self.country, name)
        if known and name_key(known) in self._latest and name_key(name) not in self._aliases:
            return known
        return respelled(self.country, name) or self._latest.get(name_key(name), name)

    def answer_for(self, name: str) -> str | None:
        return self.club_of(name) if name_key(name) in self._aliases else None

    def in_results(self, near: str = "") -> set[str]:
        """The clubs of the season files: all, or within a year of a season."""
        if not near:
            return {self.club_of(name) for name in self._latest.values()}
        return {
            self.club_of(spelling.name)
            for (_, season), spellings in self._seasons.items()
            if abs(int(season[:4]) - int(near[:4])) <= 1
            for spelling in spellings
            if spelling.source == _RESULTS
        }

    def in_leagues(self, season: str = "") -> set[str]:
        """The clubs that any source puts in a league: ever, or in the year that a season starts."""
        return {
            spelling.club
            for (_, each), spellings in self._seasons.items()
            if each.startswith(season[:4])
            for spelling in spellings
            if spelling.club
        }

    def in_other_divisions(self, league: str, season: str) -> set[str]:
        """The clubs that this season's files put in another league."""
        return {
            self.club_of(s.name)
            for s in self._from_results()
            if s.season == season and s.league != league
        }

    def plays_outside(self, season: str, name: str) -> bool:
        """Whether another season's files have this name."""
        key = name_key(name)
        return any(s.season != season and name_key(s.name) == key for s in self._from_results())

    def learned_before(self, season: str) -> dict[str, str]:
        """What other sources' names meant in earlier seasons, by key."""
        return {
            name_key(spelling.name): spelling.club
            for (_, earlier), spellings in sorted(self._seasons.items(), key=lambda s: s[0][::-1])
            if earlier < season
            for spelling in spellings
            if spelling.source != _RESULTS and spelling.club
        }

    def note(self, league: str, season: str, spellings: list[Spelling]) -> None:
        self._seasons[league, season] = spellings

    def with_other_sources(self) -> set[tuple[str, str]]:
        """The (league, season)s that have names to be matched."""
        return {
            key
            for key, spellings in self._seasons.items()
            if any(spelling.source != _RESULTS for spelling in spellings)
        }

    def out_of_date(self) -> set[tuple[str, str]]:
        """Those in which a season file's name now means a club of another spelling."""
        spellings = self._from_results()
        clubs = {name: self.club_of(name) for name in {s.name for s in spellings}}
        return {s.league_season for s in spellings if s.club != clubs[s.name]}

    def _from_results(self) -> list[Spelling]:
        return [s for each in self._seasons.values() for s in each if s.source == _RESULTS]


def _least_preferred_first(spelling: Spelling) -> tuple[bool, str, str]:
    """The latest spelling stands, unless it has lost its capitals or its small letters."""
    name = spelling.name
    return not (name.isupper() or name.islower()), spelling.season, name
