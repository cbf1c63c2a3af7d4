"""What the main screen needs once it has been painted. It reaches them through `lazy`."""

from soccerbet_tui.core.ledger.bets import Status
from soccerbet_tui.core.ledger.words import short_pick
from soccerbet_tui.services.clubs.form import form_before
from soccerbet_tui.services.forecasts.available import all_models, replace_lost_model
from soccerbet_tui.services.ledger.position import read_position
from soccerbet_tui.services.ledger.recording import open_bets_by_match
from soccerbet_tui.services.ledger.undo import undo
from soccerbet_tui.services.prices.providers import polymarket_hint
from soccerbet_tui.services.week.first_look import first_look, first_round
from soccerbet_tui.services.week.rounds import (
    current_round,
    judged_round,
    load_fixture,
    load_round,
    neighbouring_round,
)
from soccerbet_tui.tui.club.rows import ClubKey
from soccerbet_tui.tui.main.research import ResearchTab
