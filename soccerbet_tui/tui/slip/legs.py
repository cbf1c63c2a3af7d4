"""How the slip names a leg, and asks for one outside our data."""

from typing import Any

from soccerbet_tui.core.ledger.bets import outside_match
from soccerbet_tui.services.ledger.slip import typed_selection
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.columns import fit_names
from soccerbet_tui.tui.kit.fields import Field
from soccerbet_tui.tui.kit.formats import pairing
from soccerbet_tui.tui.kit.spans import fit, plain, spans
from soccerbet_tui.tui.slip import terms
from soccerbet_tui.tui.slip.picks import Pick

_LABEL_WIDTH = 46


def leg_label(pick: Pick) -> str:
    """The match is cut short before the selection is."""
    backed = pick.selection if isinstance(pick.selection, str) else pick.selection.title
    room = max(_LABEL_WIDTH - len(backed) - 2, _LABEL_WIDTH // 3)
    label = spans(fit_names(pairing(pick.match), room), f", {backed}")
    return plain(fit(label, _LABEL_WIDTH)).rstrip()


def selection_field(value: str = "") -> Field:
    read = terms.required(str, "say what the bet is on.")
    return Field("selection", "Selection", value, read, "home -0.25, home & over 2.5, or any words")


def outside_fields(workspace: Workspace) -> list[Field]:
    today = workspace.local(workspace.clock.now()).date().isoformat()
    name = terms.required(str, "name the match or event.")
    return [
        Field("match", "Match", "", name, "Ashford v Belmont, or any event"),
        selection_field(),
        terms.odds_field("odds0", "Odds", ""),
        Field("day", "Date", today, terms.read_day),
        Field("league", "League"),
    ]


def outside_pick(values: dict[str, Any]) -> Pick:
    match = outside_match(values["match"], values["day"], values["league"])
    return Pick(match, typed_selection(values["selection"], match))
