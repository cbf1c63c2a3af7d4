"""Invented replies in The Odds API's shapes."""

HOME, AWAY = "Ashmont", "Belwick"
KICKOFF, UPDATED = "2026-02-07T15:00:00Z", "2026-02-06T17:55:00Z"


def market(key, *outcomes, updated=UPDATED):
    """Each outcome is a name, a price and perhaps a line."""
    described = [dict(zip(("name", "price", "point"), each, strict=False)) for each in outcomes]
    return {"key": key, "last_update": updated, "outcomes": described}


def result(home, draw, away, key="h2h", clubs=(HOME, AWAY), **details):
    """The away club comes first, as it often does."""
    return market(key, (clubs[1], away), (clubs[0], home), ("Draw", draw), **details)


def book(key, *markets):
    return {"key": key, "title": key.title(), "markets": list(markets)}


def event(*bookmakers, kickoff=KICKOFF, clubs=(HOME, AWAY), **details):
    return {
        "id": f"{clubs[0]}-{kickoff}",
        "sport_key": "soccer_epl",
        "commence_time": kickoff,
        "home_team": clubs[0],
        "away_team": clubs[1],
        "bookmakers": list(bookmakers),
        **details,
    }


def final(home_goals, away_goals, completed=True):
    scores = [{"name": AWAY, "score": str(away_goals)}, {"name": HOME, "score": str(home_goals)}]
    return event(completed=completed, scores=scores)
