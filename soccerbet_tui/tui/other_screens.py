"""All else that the main screen and the app open. They reach it through `lazy`."""

from soccerbet_tui.models.plugins import plugins
from soccerbet_tui.tui.club.screen import open_club
from soccerbet_tui.tui.lab.screen import LabScreen
from soccerbet_tui.tui.ledger.money_form import MoneyForm
from soccerbet_tui.tui.ledger.screen import LedgerScreen
from soccerbet_tui.tui.main.movement import MovementDialog
from soccerbet_tui.tui.main.watch_dialog import WatchDialog, target_form
from soccerbet_tui.tui.setup.club_names import ask_about_names
from soccerbet_tui.tui.setup.downloads import announce, download, fetch_live, refresh
from soccerbet_tui.tui.setup.imports import import_files
from soccerbet_tui.tui.setup.polymarket import fetch_fair_prices, offer_polymarket
from soccerbet_tui.tui.setup.settings import SettingsScreen
from soccerbet_tui.tui.table.screen import TableScreen

plugins()  # Now, so that no key waits for them.
