"""A match's score while it is played, and until its result is stored."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from soccerbet_tui.tui.kit.spans import Span

if TYPE_CHECKING:
    from soccerbet_tui.core.prices.snapshots import EventState

_FRESH = timedelta(minutes=15)
_SHOWN_FOR = timedelta(hours=1)


def live_score(state: "EventState | None", now: datetime) -> Span | None:
    """Such as `1-0 67'`. It fades, and then goes, unless a refresh renews it."""
    if not (state and state.score and state.score.goals):
        return None
    age, stage = now - state.since, state.score.stage
    if age > _SHOWN_FOR and stage != "FT":
        return None
    text = "{}-{} {}".format(*state.score.goals, stage).strip()
    return Span(text, "warning" if age <= _FRESH and stage != "FT" else "muted")
