"""Recording a bet history: a spreadsheet, a bookmaker's download or our own export."""

import re
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.entries import EntryKind, Movement
from soccerbet_tui.core.ledger.pairing import RowToPair
from soccerbet_tui.core.ledger.row_facts import BetOrMovement
from soccerbet_tui.core.ledger.rules import checked_moment, short_text
from soccerbet_tui.core.ledger.settlement import dated
from soccerbet_tui.core.ledger.words import describe_state
from soccerbet_tui.core.money import format_money
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.core.questions import ImportAnswer, Question
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.core.text import clean, counted
from soccerbet_tui.services.ledger.history_changes import Comparison, Edit, compare, revised
from soccerbet_tui.services.ledger.history_reading import read_history
from soccerbet_tui.services.ledger.settlement import settle
from soccerbet_tui.services.mappings import remember
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.histories.history import History
from soccerbet_tui.sources.tables.options import ImportOptions
from soccerbet_tui.store.ledger.accounts import balances
from soccerbet_tui.store.ledger.imported_rows import NO_SHEET, ImportedRow, append_rows, next_sheet
from soccerbet_tui.store.ledger.journal import append, new_key

_LINES_SHOWN = 20
_ANSWERS = (
    ImportAnswer("the file corrects them: the ledger follows it", "changes", "replace"),
    ImportAnswer("these are other bets: keep the earlier ones too", "changes", "add"),
)


@dataclass
class HistoryReport:
    """What an import did, or in a preview would do."""

    preview: bool
    taken_for: str
    bets: list[Bet] = field(default_factory=list)
    movements: list[Movement] = field(default_factory=list)
    finished: list[Bet] = field(default_factory=list)  # They gained a result or a remark.
    replaced: list[BetOrMovement] = field(default_factory=list)  # As they now stand.
    removed: list[BetOrMovement] = field(default_factory=list)
    kept: int = 0  # No longer in the file, but left in the ledger.
    known: int = 0
    changes: list[str] = field(default_factory=list)  # What `--changes` answered.
    disagreements: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def changes_anything(self) -> bool:
        return bool(self.bets or self.movements or self.finished or self.changes)

    @property
    def summary(self) -> str:
        added = [counted(len(self.bets), "bet")]
        added += [counted(len(self.movements), "money movement")] if self.movements else []
        parts = [f"{'Would add' if self.preview else 'Added'} {' and '.join(added)}"]
        counts = {
            "given a result or a note": len(self.finished),
            "replaced": len(self.replaced),
            "removed": len(self.removed),
            "kept though no longer in the file": self.kept,
            "already in the ledger": self.known,
        }
        parts += [f"{count:,} {what}" for what, count in counts.items() if count]
        return "; ".join(parts) + "."

    def lines(self) -> list[str]:
        most = None if self.preview else _LINES_SHOWN
        lines = [self.summary, *_listed(self.changes, most), *self._about_bets(), *self.notes]
        if count := len(self.disagreements):
            lines.append(f"{counted(count, 'row disagrees', 'rows disagree')} with our figures:")
            lines += _listed(self.disagreements, most)
        if self.changes_anything and not self.preview:
            lines.append("`undo` takes the whole import back.")
        return lines

    def _about_bets(self) -> list[str]:
        lines = []
        if profits := [bet.profit for bet in self.bets if bet.profit is not None and not bet.paper]:
            total = format_money(sum(profits), signed=True)
            lines.append(f"Profit before commission: {total} on {counted(len(profits), 'bet')}.")
        if outside := sum(not all(leg.match.match_id for leg in bet.legs) for bet in self.bets):
            lines.append(f"Kept as text, with no stored match: {counted(outside, 'bet')}.")
        rates = {bet.account: bet.commission for bet in self.bets if bet.commission}
        if rates:
            listed = ", ".join(f"{account} {rate * 100:g}%" for account, rate in rates.items())
            lines.append(f"Commission on net winnings: {listed}.")
        return lines


def _listed(lines: list[str], most: int | None) -> list[str]:
    shown = [f"  {line}" for line in lines[:most]]
    more = len(lines) - len(shown)
    return [*shown, f"  ... and {more:,} more."] if more else shown


def import_history(
    workspace: Workspace,
    name: str,
    raw: bytes,
    options: ImportOptions = ImportOptions(),  # noqa: B008
    progress: Progress = silent,
) -> HistoryReport:
    """The whole file or none of it, as one action that `undo` takes back."""
    history = read_history(workspace, raw, options, progress)
    history.refuse_faults()
    records, file = workspace.records, clean(PurePath(name).name) or "a file"
    progress(1, 1, "Comparing with the ledger")
    with records.snapshot() if options.preview else records.transaction():
        plan = _Plan(workspace, history, file, options)
        if options.preview:
            return plan.report
        history.bets.clear()  # The plan has its own, and recording needs the room.
        plan.record(name)
        for titles in history.headers:
            remember(workspace, titles, options)
        if plan.currency:
            workspace.update_settings(currency=plan.currency)
    try:
        if settled := settle(workspace).summary:
            plan.report.notes.append(settled)
    except UserError as error:  # The bets are in, so this must not read as a failed import.
        plan.report.notes.append(f"Open bets could not be settled yet. {error}")
    return plan.report


class _Plan:
    """All that an import will write. Making it raises the question about changed rows."""

    def __init__(
        self, workspace: Workspace, history: History, file: str, options: ImportOptions
    ) -> None:
        keys = [x.key for x in history.bets] + [x.key for x in history.movements]
        if len(set(keys)) < len(keys):
            raise UserError("Two rows have the same key. Give a copied row a key of its own.")
        found = compare(workspace, history, file)
        self._workspace, self._file, self._keys_in_use = workspace, file, found.keys_in_use
        self._sheet = found.sheet or (
            NO_SHEET if history.is_download else next_sheet(workspace.records)
        )
        self._now = checked_moment(workspace.clock.now())
        self._bets: list[Bet] = []
        self._movements: list[Movement] = []
        self._rows: list[ImportedRow] = []
        self.currency = ""  # The file's, if the ledger is to take it.
        self.report = HistoryReport(
            options.preview, history.taken_for, known=len(found.known), notes=history.notes
        )

        self.report.changes = found.lines(workspace.settings)
        if self.report.changes and not options.changes:
            raise _question(self.report.changes, options)
        self._take_unchanged(found)
        (self._replace if options.changes == "replace" else self._keep_both)(found)
        self._check_currency(history, options, is_new=not (found.known or found.edited))
        if sum(x.amount for x in self._movements if x.kind is EntryKind.TRANSFER):
            raise UserError(
                "The transfers do not add up to zero. Each needs a row for both accounts."
            )
        written = {row.row_key for row in self._rows}
        self.report.disagreements = [
            *map(self._describe_overruled, found.overruled),
            *(line for key, line in history.disagreements.items() if key in written),
        ]

    def record(self, name: str) -> None:
        if not self.report.changes_anything:
            return
        records, report = self._workspace.records, self.report
        changed = len(report.finished) + len(report.replaced) + len(report.removed)
        others = f", and changed {changed:,}" if changed else ""
        summary = f"Imported {counted(len(report.bets), 'bet')} from {clean(name)}{others}."
        receipt = append(records, self._now, "import", summary, self._bets, self._movements)
        append_rows(records, receipt.action_id or 0, self._rows)
        report.notes += receipt.warnings

    def _check_currency(self, history: History, options: ImportOptions, *, is_new: bool) -> None:
        """An empty ledger that still has the default currency takes the file's."""
        usual = self._workspace.settings.currency
        for code in set(history.currencies) - {usual}:
            fact = f"Its amounts are in {code}, and the ledger's currency is {usual}."
            is_unused = usual == Settings.currency and not balances(self._workspace.records)
            if is_unused and re.fullmatch("[A-Z]{3}", code):
                self.currency = code
                self.report.notes.append(
                    f"Its amounts are in {code}. An empty ledger takes that as its `currency`."
                )
                return
            if is_new and not options.currency:
                raise Question(
                    f"{fact} Nothing is converted. Another currency needs its own data folder.",
                    [ImportAnswer(f"count them as {usual} all the same", "currency", code)],
                )
            self.report.notes.append(f"{fact} Nothing is converted: see the setting `currency`.")

    def _take_unchanged(self, found: Comparison) -> None:
        for row in found.added:
            self._add(row)
        for old, new, _ in found.known:
            is_bet_edited = isinstance(new.record, Bet) and old.facts != new.facts
            if old.file and (is_bet_edited or (self._sheet and not old.sheet)):
                self._note(new, old.key, old.sheet)
        for edit in found.filled_in:
            if isinstance(bet := self._revise(edit), Bet):
                self.report.finished.append(bet)
            else:
                self.report.replaced.append(bet)

    def _replace(self, found: Comparison) -> None:
        self.report.replaced += map(self._revise, found.edited)
        for row, record in found.missing:
            self._remove(row, record)
            self.report.removed.append(record)

    def _keep_both(self, found: Comparison) -> None:
        """Earlier rows leave their sheet, so that the next import does not ask about them."""
        for old, new, *_ in found.edited:
            if new.identified and old.row_key == new.row_key:  # One id is never two bets.
                self._note(new, old.key, old.sheet)
                self.report.known += 1
            else:
                self._add(new)
                self._release(old, self._sheet)
        for row, _ in found.missing:
            self._release(row, row.sheet)
        self.report.kept = len(found.missing)

    def _add(self, row: RowToPair) -> None:
        record = self._enter(row, NO_SHEET)
        if isinstance(record, Bet):
            self.report.bets.append(record)
        else:
            self.report.movements.append(record)

    def _enter(self, row: RowToPair, sheet: int) -> BetOrMovement:
        key = new_key() if row.row_key in self._keys_in_use else row.row_key
        place = sheet or self._sheet, self._file
        self._rows.append(ImportedRow(key, row.row_key, row.identified, *place, bet=None))
        if isinstance(record := row.record, Bet):
            bet = dated(record if record.key == key else record.labelled(key=key), self._now)
            self._bets.append(bet)
            return bet
        self._movements.append(record._replace(key=key, note=short_text(record.note, "note")))
        return self._movements[-1]

    def _revise(self, edit: Edit) -> BetOrMovement:
        old, new, standing, differing = edit
        if isinstance(standing, Bet) and isinstance(new.record, Bet):
            self._note(new, old.key, old.sheet)
            self._bets.append(revised(self._workspace, standing, new.record, differing))
            return self._bets[-1]
        self._remove(old, standing)
        return self._enter(new, old.sheet)

    def _remove(self, row: RowToPair, record: BetOrMovement) -> None:
        self._note(row, row.key, row.sheet)
        if isinstance(record, Bet):
            self._bets.append(replace(record, removed=True))
        else:
            self._movements.append(record._replace(amount=-record.amount, amends=True))

    def _release(self, row: RowToPair, sheet: int) -> None:
        if row.file and row.sheet == sheet:
            self._rows.append(_as_imported(row, row.key, NO_SHEET, row.file))

    def _note(self, row: RowToPair, key: str, sheet: int) -> None:
        self._rows.append(_as_imported(row, key, sheet or self._sheet, self._file))

    def _describe_overruled(self, edit: Edit) -> str:
        bet, row, settings = edit.standing, edit.new.record, self._workspace.settings
        assert isinstance(bet, Bet) and isinstance(row, Bet)
        ours, theirs = describe_state(bet, settings), describe_state(row, settings)
        return (
            f"Bet {bet.bet_id}, {bet.title}, stays {ours}; its row has {theirs}. See `bet settle`."
        )


def _as_imported(row: RowToPair, key: str, sheet: int, file: str) -> ImportedRow:
    bet = row.record if isinstance(row.record, Bet) else None
    return ImportedRow(key, row.row_key, row.identified, sheet, file, bet)


def _question(changes: list[str], options: ImportOptions) -> Question:
    heading = f"{counted(len(changes), 'row differs', 'rows differ')} from what the ledger has:"
    listed = _listed(changes, None if options.preview else _LINES_SHOWN)
    return Question("\n".join([heading, *listed, "Nothing was imported."]), _ANSWERS)
