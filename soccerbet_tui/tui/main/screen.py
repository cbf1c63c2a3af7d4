"""What the main screen's keys do."""

from dataclasses import dataclass
from datetime import date

from textual.message import Message

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.builders import Builder
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.prices.value import Tier
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.services.week.views import EVERYTHING
from soccerbet_tui.tui import lazy
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.main.keys import WEEK_KEYS, key_for
from soccerbet_tui.tui.main.value_pane import TipKey
from soccerbet_tui.tui.main.week_view import WeekView
from soccerbet_tui.tui.slip.picks import Pick


class MainScreen(WeekView):
    ENTER_RECORDS = True
    SPARE_HINTS = (
        "league",
        "week",
        "add leg",
        "lab",
        "table",
        "find",
        "settings",
        "model",
        "watch",
    )
    BINDINGS = [*WEEK_KEYS]

    @dataclass(eq=False, repr=False)
    class OpenLedger(Message):
        tab: str = ""
        bet_id: int = 0

    def on_row_list_selected(self, event: RowList.Selected) -> None:
        with self.app.guard():
            if event.rows is self.fixtures.list:
                self.action_pane(2)
            elif event.rows is self.bankroll.list and isinstance(event.key, int):
                self.post_message(self.OpenLedger(bet_id=event.key))
            elif isinstance(event.key, lazy.ClubKey):
                lazy.open_club(self.app, event.key.club)
            elif event.rows is self.match.list and self.match.tabs.active == "models":
                self._use_model(str(event.key))
            else:
                self.action_bet()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return (
                bool(self.app.shown_job(self) or self.marked)
                or self.focused is not self.fixtures.list
            )
        return True

    def leave(self) -> None:
        if self.focused is not self.fixtures.list:
            self.action_pane(1)
        else:
            self._set_marks({})

    def action_bet(self) -> None:
        self._open_slip(list(self.marked.values()) or [self._pick()])

    def action_outside_bet(self) -> None:
        self._open_slip([])

    def action_mark(self) -> None:
        """Several selections on one match make a builder."""
        pick, marked = self._pick()._replace(stake=None), dict(self.marked)
        if not marked.pop(key := (pick.match.match_id, pick.selection), None):
            marked[key] = pick
        if marked and not self.marked:
            keys = (key_for(self.formats.settings, name) for name in ("mark", "bet"))
            self.notify("Mark more legs with {}, then press {}. Esc clears them.".format(*keys))
        self._set_marks(marked)
        if len(parts := self.marked_on(pick.match.match_id)) > 1:
            builder, settings = Builder(tuple(parts)), self.formats.settings
            remarks = lazy.builder_remarks(builder, self._fixture(), None, settings)
            self.app.clear_notifications()
            self.notify("\n".join([builder.title, *map(str, remarks)]))

    def action_my_price(self) -> None:
        fixture, (selection, _, book) = self._unstarted(), self.match.chosen_price()
        self.app.push_screen(lazy.price_form(self.workspace, fixture, selection, book), self._noted)

    def action_price_grid(self) -> None:
        fixture, selection = self._unstarted(), self.match.chosen_price()[0]
        self.app.push_screen(lazy.PriceGrid(self.workspace, fixture, selection), self._noted)

    def action_fair_prices(self) -> None:
        shown = self.match.fixture
        lazy.fetch_fair_prices(self, shown.match.league if shown else self._league())

    def action_movement(self) -> None:
        match, selection = self._fixture().match, self.match.chosen_price()[0]
        self.app.push_screen(lazy.MovementDialog(self.workspace, match, selection))

    def action_exchange(self) -> None:
        fixture, selection = self._unstarted(), self.match.chosen_price()[0]
        self.app.push_screen(lazy.exchange_form(self.workspace, fixture, selection), self._noted)

    def action_round(self, direction: int) -> None:
        code = self._league()
        start = lazy.neighbouring_round(self.workspace, code, self.round.start, direction)
        if start is None:
            which = "later" if direction > 0 else "earlier"
            refresh = key_for(self.formats.settings, "refresh")
            raise UserError(
                f"No {which} matches of {competition(code).name}. Press {refresh} to refresh."
            )
        self.go_to(code, start)

    def action_this_round(self) -> None:
        self.go_to(self._league())

    def action_go_to_date(self) -> None:
        code = self._league()

        def go(day: date | None) -> None:
            if day:
                self.go_to(code, day)
                if not self.round.fixtures and code != EVERYTHING:
                    self.go_to(code, lazy.neighbouring_round(self.workspace, code, day, 1))

        self.app.ask(lazy.date_form(), go)

    def action_step_league(self, direction: int) -> None:
        followed = self.formats.settings.leagues
        if len(followed) < 2:
            raise UserError(f"Follow more leagues with {key_for(self.formats.settings, 'league')}.")
        place = followed.index(self.round.league) if self.round.league in followed else -1
        self.go_to(followed[(place + direction) % len(followed)])

    def action_league(self) -> None:
        self.app.ask(lazy.LeaguePicker(self.workspace, self.round.league), self.go_to)

    def action_model(self) -> None:
        self.app.ask(lazy.model_picker(self.workspace), self._use_model)

    def action_find(self) -> None:
        def go(match: Match) -> None:
            shown = any(each.match.match_id == match.match_id for each in self.round.fixtures)
            if shown and self.round.league == EVERYTHING:
                self.go_to(EVERYTHING, self.round.start, match.match_id)
            else:
                self.go_to(match.league, match.date, match.match_id)
            self.action_pane(1)

        self.app.ask(lazy.match_picker(self.workspace, self._league(), self.round.start), go)

    def action_tab(self, direction: int) -> None:
        self.match.tabs.step(direction)

    def action_download(self) -> None:
        self._league()
        lazy.refresh(self)

    def action_live(self) -> None:
        self._league()
        lazy.fetch_live(self)

    def action_watch(self) -> None:
        self._league()
        self.app.push_screen(lazy.WatchDialog(self.workspace, self.watcher))

    def action_target(self) -> None:
        fixture, selection = self._unstarted(), self.match.chosen_price()[0]
        self.app.ask(lazy.target_form(self.workspace, fixture, selection), self.notify)

    def action_import_files(self) -> None:
        lazy.import_files(self)

    def action_club_names(self) -> None:
        if not lazy.ask_about_names(self):
            self.notify("Every club's name is known.")

    def action_review(self) -> None:
        self.post_message(self.OpenLedger(tab="review"))

    def _league(self) -> str:
        if not self.round.league:
            raise UserError(
                f"Choose a league first, with {key_for(self.formats.settings, 'league')}."
            )
        return self.round.league

    def _fixture(self) -> Fixture:
        self.freshen_match()
        if self.focused is self.value.list and not self.value.judgement:
            raise UserError("There is no tip here. Choose a match in the fixtures pane (1).")
        if not self.match.fixture:
            other = key_for(self.formats.settings, "other_bet")
            raise UserError(f"There is no match here. {other} records a bet on anything else.")
        return self.match.fixture

    def _unstarted(self) -> Fixture:
        fixture = self._fixture()
        if fixture.match.has_started(self.workspace.clock.now()):
            raise UserError(f"{fixture.match.title} has started, so its prices cannot be judged.")
        return fixture

    def _pick(self) -> Pick:
        """What is under the cursor, with the stake that the value pane suggests for it."""
        match = self._fixture().match
        if self.focused is self.value.list and (tip := self.value.judgement):
            return Pick(tip.match, tip.selection, tip.odds, tip.book, tip.stake or None)
        selection, odds, book = self.match.chosen_price()
        tip = self.value.judgements.get((match.match_id, selection, book))
        stake = tip.stake if tip and tip.tier is Tier.VALUE and tip.odds == odds else None
        return Pick(match, selection, odds, book, stake or None)

    def _open_slip(self, picks: list[Pick]) -> None:
        def recorded(_: object) -> None:
            if picks:
                self._set_marks({})

        self.app.ask(lazy.SlipScreen(self.workspace, picks), recorded)

    def _set_marks(self, marked: dict[tuple[str, object], Pick]) -> None:
        self.marked = marked
        self.show_match()
        self.header.refresh()
        self.footer.refresh()

    def _noted(self, selection: Selection | None) -> None:
        if selection and self.match.fixture:
            self.match.selection = selection
            self.noted = TipKey(self.match.fixture.match.match_id, selection)
            self.app.data_changed()

    def _use_model(self, name: str) -> None:
        self.workspace.update_settings(model=name)
        self.app.data_changed()
