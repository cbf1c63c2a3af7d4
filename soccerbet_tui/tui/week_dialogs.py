"""The dialogs that are quick to load, and likely to be opened first. They are in `lazy`."""

from soccerbet_tui.services.ledger.appraisal import builder_remarks
from soccerbet_tui.tui.help import help_dialog
from soccerbet_tui.tui.main.choosers import date_form, match_picker, model_picker
from soccerbet_tui.tui.main.price_forms import exchange_form, price_form
from soccerbet_tui.tui.main.price_grid import PriceGrid
from soccerbet_tui.tui.palette import open_palette
from soccerbet_tui.tui.setup.leagues import LeaguePicker
from soccerbet_tui.tui.slip.screen import SlipScreen
