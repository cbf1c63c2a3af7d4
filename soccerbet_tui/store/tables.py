"""Stored matches and prices as columns, as they could be seen at the clock's moment."""

import json
from collections.abc import Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.clock import Clock
from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.competitions.statistics import (
    NO_STATISTICS,
    STATISTIC_SCALE,
    STATISTICS,
    UNKNOWN,
)
from soccerbet_tui.core.prices.price_table import PriceTable
from soccerbet_tui.core.probability.forecast import WIDTH
from soccerbet_tui.core.probability.forecasts import Floats, Forecasts
from soccerbet_tui.store import packing
from soccerbet_tui.store.database import Database
from soccerbet_tui.store.prices import drop_old_readings, make_readings, unpack_prices
from soccerbet_tui.store.visibility import IN_ORDER, IN_RANGE, VISIBLE_MATCHES, in_range, seen_at

_COLUMNS = 17


def load_table(
    cache: Database,
    clock: Clock,
    leagues: Sequence[str],
    first: date | None = None,
    last: date | None = None,
    with_prices: bool = True,
) -> MatchTable:
    """Without prices, the early and closing readings are blank, and none has to be made."""
    drop_old_readings(cache)
    rows = cache.query(
        f"""
        SELECT match_id, league, CAST(substr(season, 1, 4) AS INTEGER), day, home, away,
            home_goals, away_goals, coalesce(statistics, :no_statistics),
            early_id, early.reading, closing_id, closing.reading,
            neutral, home_country, away_country, kickoff
        FROM {VISIBLE_MATCHES}
        LEFT JOIN readings AS early ON :priced AND early.prices_id = early_id
        LEFT JOIN readings AS closing ON :priced AND closing.prices_id = closing_id
        WHERE {IN_RANGE} {IN_ORDER}
        """,
        seen_at(
            clock, no_statistics=NO_STATISTICS, priced=with_prices, **in_range(leagues, first, last)
        ),
    )
    columns = list(zip(*rows, strict=True)) or [()] * _COLUMNS
    ids, codes, seasons, days, homes, aways, home_goals, away_goals, packed, *rest = columns
    early_ids, early, closing_ids, closing, neutral, hosts, guests, kickoffs = rest

    places = {code: place for place, code in enumerate(dict.fromkeys(leagues))}
    countries = {code: competition(code).country for code in places}
    clubs: dict[tuple[str, str], int] = {}
    teams = [
        clubs.setdefault((country or countries[code], club), len(clubs))
        for code, home, away, host, guest in zip(codes, homes, aways, hosts, guests, strict=True)
        for country, club in ((host, home), (guest, away))
    ]
    statistics = statistic_columns(packed)
    return MatchTable(
        leagues=tuple(places),
        clubs=tuple(club for _, club in clubs),
        match_id=np.array(ids, object),
        league=np.array([places[code] for code in codes], np.intp),
        season=np.array(seasons, np.intp),
        day=np.array(days, np.intp),
        teams=np.array(teams, np.intp).reshape(-1, 2),
        early=_readings(cache, early_ids, early) if with_prices else Forecasts.blank(len(ids)),
        closing=_readings(cache, closing_ids, closing)
        if with_prices
        else Forecasts.blank(len(ids)),
        goals=np.column_stack([np.array(home_goals, float), np.array(away_goals, float)]),
        shots=statistics["shots"],
        shots_on_target=statistics["shots_on_target"],
        xg=statistics["xg"],
        neutral=np.array(neutral, bool),
        countries=tuple(country for country, _ in clubs),
        kickoff=np.array(kickoffs, float),
    )


def load_statistics(
    cache: Database, clock: Clock, table: MatchTable
) -> tuple[dict[str, Floats], NDArray[np.str_]]:
    """Every statistic as paired columns, and the referees, row for row with the table."""
    rows = cache.query(
        f"SELECT ids.key, statistics, referee FROM json_each(:ids) AS ids"
        f" CROSS JOIN {VISIBLE_MATCHES} WHERE match_id = ids.value",
        seen_at(clock, ids=json.dumps(table.match_id.tolist())),
    )
    packed, referees = [NO_STATISTICS] * len(table), [""] * len(table)
    for row, statistics, referee in rows:
        packed[row], referees[row] = statistics or NO_STATISTICS, referee
    return statistic_columns(packed), np.array(referees, str)


def statistic_columns(packed: Sequence[bytes]) -> dict[str, Floats]:
    hundredths = np.frombuffer(b"".join(packed), "<u2").reshape(-1, len(STATISTICS), 2)
    return {
        name: np.where(values == UNKNOWN, np.nan, values / STATISTIC_SCALE)
        for name, values in zip(STATISTICS, hundredths.swapaxes(0, 1), strict=True)
    }


def load_prices(
    cache: Database, clock: Clock, table: MatchTable, closing: bool = False
) -> PriceTable:
    """Unscreened, row for row with the table."""
    return load_screened(cache, clock, table, closing)[0]


def load_screened(
    cache: Database, clock: Clock, table: MatchTable, closing: bool = False
) -> tuple[PriceTable, NDArray[np.bool_] | None]:
    """The same, and which of them the usual screen believes, if that is stored for them all."""
    rows = cache.query(
        f"SELECT ids.key, lines, believed FROM json_each(:ids) AS ids CROSS JOIN {VISIBLE_MATCHES}"
        " CROSS JOIN prices LEFT JOIN readings USING (prices_id) WHERE match_id = ids.value"
        f" AND prices.prices_id = {'closing_id' if closing else 'early_id'}",
        seen_at(clock, ids=json.dumps(table.match_id.tolist())),
    )
    packed, flags = [b""] * len(table), [b""] * len(table)
    for row, lines, believed in rows:
        packed[row], flags[row] = lines, believed or b""
    prices, joined = unpack_prices(packing.book_names(cache), packed), b"".join(flags)
    return prices, np.frombuffer(joined, bool) if len(joined) == len(prices) else None


def _readings(
    cache: Database, ids: Sequence[int | None], stored: Sequence[bytes | None]
) -> Forecasts:
    pairs = list(zip(ids, stored, strict=True))
    made = make_readings(cache, [key for key, reading in pairs if key and not reading])
    packed = [reading or made.get(key or 0) for key, reading in pairs] if made else stored
    readings = Forecasts.blank(len(packed))
    present = np.fromiter(map(bool, packed), bool, len(packed))
    values = np.frombuffer(b"".join(filter(None, packed)), "<f8")
    readings.values[present] = values.reshape(-1, WIDTH)
    return readings
