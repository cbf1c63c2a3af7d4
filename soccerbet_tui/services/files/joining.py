"""From every source's reports to one set of matches."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from soccerbet_tui.core.competitions.catalogue import EUROPE, competition, competitions_of
from soccerbet_tui.core.identity.club_matching import match_clubs
from soccerbet_tui.core.identity.club_register import ClubRegister, Spelling
from soccerbet_tui.core.identity.countries import EUROPEAN_COUNTRIES
from soccerbet_tui.core.identity.cup_clubs import CupClubs
from soccerbet_tui.core.identity.meetings import find_meetings
from soccerbet_tui.core.identity.reports import Listing, Source
from soccerbet_tui.core.identity.reversals import without_reversed
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store import imported_files, spellings
from soccerbet_tui.store.aliases import country_aliases
from soccerbet_tui.store.derived import replace_season
from soccerbet_tui.store.listings import PackedListing, pack_listings
from soccerbet_tui.store.reports import LeagueSeason, Reports


def store_listings(workspace: Workspace, listings: Sequence[Listing]) -> int:
    return store_files(workspace, [("", pack_listings(listings))])


def store_files(workspace: Workspace, files: Iterable[tuple[str, Sequence[PackedListing]]]) -> int:
    """Apply each (hash, listings), all or none, and count the matches added or changed."""
    with workspace.cache.transaction():
        reports = Reports(workspace.cache)
        for digest, listings in files:
            for listing in listings:
                reports.add(listing)
            for listing in listings if digest else ():
                imported_files.remember(workspace.cache, digest, listing.source, listing.spans)
        by_country: dict[str, set[LeagueSeason]] = defaultdict(set)
        for code, season in reports.finish():
            by_country[competition(code).country].add((code, season))
        return _rejoin(workspace, reports, by_country)


def rejoin(workspace: Workspace, country: str) -> int:
    """Derive again every season that the country's aliases bear on."""
    with workspace.cache.transaction():
        return _rejoin(workspace, Reports(workspace.cache), {country: set()})


def _rejoin(
    workspace: Workspace, reports: Reports, touched: Mapping[str, set[LeagueSeason]]
) -> int:
    """Leagues first: cups take their clubs from them, and never the other way."""
    changed = 0
    cups_from: dict[str, str] = {}  # Each country's first season of cups to derive again.
    for country, seasons in touched.items():
        cups = {key for key in seasons if not competition(key[0]).is_league}
        if cups:
            cups_from.setdefault(country, min(season for _, season in cups))
        if seasons - cups or not seasons:
            count, has_new_clubs = _rejoin_leagues(workspace, reports, country, seasons - cups)
            changed += count
            if has_new_clubs or not seasons:
                cups_from[country] = ""
                cups_from |= {EUROPE: ""} if country in EUROPEAN_COUNTRIES else {}
    everything = set().union(*touched.values())
    for country, first in cups_from.items():
        changed += _rejoin_cups(workspace, reports, country, first, everything)
    return changed


def _rejoin_leagues(
    workspace: Workspace, reports: Reports, country: str, touched: set[LeagueSeason]
) -> tuple[int, bool]:
    """These seasons, with any that they bear on. Also says whether any season's clubs changed."""
    cache = workspace.cache
    stored = _league_spellings(workspace, country)
    due = set(touched)
    replaced = [s for s in stored if s.league_season in due]
    before = {(s.league_season, s.name) for s in replaced if s.source == Source.RESULTS}
    arrived = [
        Spelling(code, season, Source.RESULTS, name, None)
        for code, season in due
        for name in reports.names_in_results(code, season)
    ]
    aliases = country_aliases(workspace.records, country)
    others = [s for s in stored if s.league_season not in due]
    register = ClubRegister(country, others + arrived, aliases)
    # New clubs may settle any season's names. What one season teaches, only later ones use.
    new_clubs = not touched or before != {(s.league_season, s.name) for s in arrived}
    earliest = "" if new_clubs else min(season for _, season in due)
    due |= register.out_of_date()
    due |= {key for key in register.with_other_sources() if key[1] > earliest}
    changed, clubs = 0, set()
    for code, season in sorted(due, key=lambda key: key[::-1]):
        named, meant = match_clubs(register, code, season, reports.of_season(code, season))
        register.note(code, season, meant)
        spellings.replace_spellings(cache, code, season, meant)
        clubs |= {(s.season, s.club) for s in meant}
        changed += replace_season(cache, code, season, find_meetings(code, without_reversed(named)))
    return changed, clubs != {(s.season, s.club) for s in stored if s.league_season in due}


def _rejoin_cups(
    workspace: Workspace, reports: Reports, country: str, first: str, touched: set[LeagueSeason]
) -> int:
    cache = workspace.cache
    codes = [code for code in competitions_of(country) if not competition(code).is_league]
    stored = spellings.read_spellings(cache, codes)
    due = {s.league_season for s in stored if s.season >= first}
    due |= {key for key in touched if key[0] in codes}
    if not due:
        return 0
    leagues = {
        each: ClubRegister(
            each, _league_spellings(workspace, each), country_aliases(workspace.records, each)
        )
        for each in (EUROPEAN_COUNTRIES if country == EUROPE else [country])
    }
    clubs = CupClubs(country, leagues, country_aliases(workspace.records, country))
    clubs.recall(s for s in stored if s.season < first)
    changed = 0
    for code, season in sorted(due, key=lambda key: key[::-1]):
        named, meant, countries = clubs.match(code, season, reports.of_season(code, season))
        spellings.replace_spellings(cache, code, season, meant)
        meetings = [
            m._replace(countries=(countries.get(m.facts.home, ""), countries.get(m.facts.away, "")))
            for m in find_meetings(code, without_reversed(named))
        ]
        changed += replace_season(cache, code, season, meetings)
    return changed


def _league_spellings(workspace: Workspace, country: str) -> list[Spelling]:
    codes = [code for code in competitions_of(country) if competition(code).is_league]
    return spellings.read_spellings(workspace.cache, codes)
