"""Which league and season each row of a table of matches belongs to, however it labels them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from soccerbet_tui.core.columns import map_distinct
from soccerbet_tui.core.competitions.catalogue import COMPETITIONS, competition
from soccerbet_tui.core.competitions.league_names import leagues_called
from soccerbet_tui.core.competitions.seasons import labelled_seasons, parse_season
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import clean, listed, quoted
from soccerbet_tui.sources.matches.layouts import EXTRA_LEAGUES, MatchLayout
from soccerbet_tui.sources.matches.options import MatchOptions
from soccerbet_tui.sources.tables.cells import is_blank, is_name
from soccerbet_tui.sources.tables.columns import Columns
from soccerbet_tui.sources.tables.table import heading

_YEARS = re.compile(r"[ _(-]+(?:19|20)\d\d(?:[ /–_-](?:19|20)?\d\d)?\)?$")
_NUMBER = re.compile(r"\d\d?(?:\.0)?")


def read_leagues(columns: Columns, layout: MatchLayout, options: MatchOptions) -> list[str]:
    """Each row's code; empty if it has none."""
    countries = columns["country"]
    if layout.feed == "extra":
        codes = {name: EXTRA_LEAGUES.get(heading(name), "") for name in set(countries)}
        return [codes[country] for country in countries]
    labels = list(zip(countries, columns.take(_league_column(columns)), strict=True))
    distinct = [(country, name) for country, name in dict.fromkeys(labels) if not is_blank(name)]
    own = list(options.own_leagues)
    given = (label := options.league or layout.league) and _code(label, own)
    numbered = any(_NUMBER.fullmatch(name) for _, name in distinct)
    countries_using = Counter(name for _, name in distinct)
    named = {}
    for country, name in distinct:
        if numbered and name[0].isdigit():
            if given and len(distinct) == 1:
                continue
            if not (place := country or competition(given).country):
                divisions = listed([quoted(name) for _, name in distinct])
                raise UserError(
                    f"Its divisions ({divisions}) do not say which country's they are. Name its "
                    "top league with --league, or each division's league with --word 1=E0."
                )
            code = _code(f"{place} {name.removesuffix('.0')}", own)
        elif is_name(name):
            code = _code_in(country, name, own, is_shared=countries_using[name] > 1)
        else:
            continue
        named[country, name] = options.same_leagues.get(code, code)
        own.append(code)
    implied = set(named.values()) or leagues_called(columns.table.name, own)
    usual = given or (min(implied) if len(implied) == 1 else "")
    if labels and not named and not usual:
        raise UserError(
            "It does not say which league it is. Add a League column, or pass --league."
        )
    return [named.get(label, usual) for label in labels]


def name_seasons(
    league: str,
    labels: Sequence[str],
    dates: Sequence[date],
    layout: MatchLayout,
    options: MatchOptions,
) -> Sequence[str]:
    """Our seasons in place of the file's labels. Empty where the date alone must tell."""
    if layout.feed == "extra":
        return map_distinct(parse_season, labels)
    if not any(labels):
        return labels
    days = defaultdict(list)
    for label, day in zip(labels, dates, strict=True):
        if label:
            days[label].append(day)
    seasons = labelled_seasons(league, days, options.split_seasons.get(league))
    return [seasons.get(pair, "") for pair in zip(labels, dates, strict=True)]


def _league_column(columns: Columns) -> int | None:
    """Of several, such as Div and League, the first that names a known league."""
    places = columns.places.get("league", [])
    known = (
        place
        for place in (places if len(places) > 1 else ())
        if any(_code(name, ()) in COMPETITIONS for name in set(columns.peek(place)))
    )
    return next(known, columns.place("league"))


def _code_in(country: str, name: str, own: Sequence[str], is_shared: bool) -> str:
    """Wales has a Premier League too, so a name alone must not contradict the country."""
    code = _code(name, own)
    if is_blank(country):
        return code
    with_country = _code(f"{country} {name}", own)
    if with_country in COMPETITIONS or with_country in own:
        return with_country
    if code in COMPETITIONS:
        agrees = competition(code).country.casefold() == country.casefold() or code == name
        return code if agrees else with_country
    return with_country if is_shared else code


def _code(name: str, own: Sequence[str]) -> str:
    """Any name that is not a known league's starts a league of the user's own."""
    # A colon parts the fields of a match's id.
    plain = clean(_YEARS.sub("", name).replace(":", " "))
    return next(iter(leagues_called(name, own) or leagues_called(plain, own)), plain)
