"""Comparing a file with the ledger: what is new, what is known, and what has been edited."""

from dataclasses import dataclass, field, replace
from datetime import tzinfo
from typing import NamedTuple

from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.entries import EntryKind, Movement, account_key
from soccerbet_tui.core.ledger.pairing import Pair, RowToPair, pair_rows
from soccerbet_tui.core.ledger.row_facts import (
    BetOrMovement,
    RowFacts,
    describe_facts,
    describe_record,
    facts_of,
)
from soccerbet_tui.core.ledger.rules import checked
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.services.ledger.settling_time import with_settling_time
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.histories.history import History
from soccerbet_tui.sources.histories.text import read_selection
from soccerbet_tui.store.ledger.accounts import standing_movements
from soccerbet_tui.store.ledger.actions import versions_of
from soccerbet_tui.store.ledger.bet_versions import every_bet, removed_keys
from soccerbet_tui.store.ledger.imported_rows import standing_rows

_COMPARED = [name for name in RowFacts._fields if name != "day"]
_REMARKS = {"note", "tags"}
# The fields of a bet that follow each fact of its row. The legs and the result have rules.
_FIELDS = {
    "date": ["placed_at"],
    "time": ["placed_at"],
    "stake": ["stake"],
    "account": ["account", "commission"],
    "type": ["lay", "free", "paper"],
    "commission": ["commission"],
    "note": ["note"],
    "tags": ["tags"],
}


class Edit(NamedTuple):
    old: RowToPair
    new: RowToPair
    standing: BetOrMovement  # As the ledger has it now.
    differing: list[str]  # Names of facts.


@dataclass
class Comparison:
    sheet: int  # The earlier sheet that the file is a version of, or 0.
    added: list[RowToPair]
    missing: list[tuple[RowToPair, BetOrMovement]]  # Each with its record as it stands.
    known: list[Pair] = field(default_factory=list)  # The ledger needs no change.
    filled_in: list[Edit] = field(default_factory=list)  # Results of pending rows, and remarks.
    edited: list[Edit] = field(default_factory=list)  # The user must say what these mean.
    overruled: list[Edit] = field(default_factory=list)  # Known, but corrected in the ledger.
    keys_in_use: set[str] = field(default_factory=set)

    def lines(self, settings: Settings) -> list[str]:
        """What the user is asked about."""
        lines = [_describe_edit(edit, settings) for edit in self.edited]
        gone = (describe_record(record, settings) for _, record in self.missing)
        return lines + [f"No longer in the file: {text}." for text in gone]


def compare(workspace: Workspace, history: History, file: str) -> Comparison:
    """Call it within a snapshot or a transaction."""
    records, zone = workspace.records, workspace.settings.zone
    ledger: dict[str, BetOrMovement] = {x.key: x for x in standing_movements(records)}
    ledger |= {bet.key: bet for bet in every_bet(records)}
    removed, imported = removed_keys(records), standing_rows(records)
    earlier = []
    for key, row_key, identified, sheet, its_file, bet in imported:
        if (said := bet or ledger.get(key)) and (key in ledger or key in removed):
            facts, gone = _facts(said, zone), key not in ledger
            earlier.append(RowToPair(said, facts, row_key, identified, key, sheet, its_file, gone))
    by_hand = ledger.keys() - {row.key for row in imported}
    earlier += [
        RowToPair(record, _facts(record, zone), key, key=key)
        for key, record in ledger.items()
        if key in by_hand
    ]

    given: list[BetOrMovement] = [*history.bets, *history.movements]
    rows = [RowToPair(x, _facts(x, zone), x.key, x.key in history.identified) for x in given]
    # An export gives the ledger's own keys, which an edited row's key no longer is.
    exported = {row.row_key for row in rows if row.identified} - {x.row_key for x in earlier}
    earlier = [replace(x, row_key=x.key) if x.key in exported else x for x in earlier]
    pairing = pair_rows(earlier, rows, file, is_download=history.is_download)

    comparison = Comparison(
        pairing.sheet,
        [row for row in pairing.added if not (row.identified and row.row_key in removed)],
        [(row, ledger[row.key]) for row in pairing.missing],
        keys_in_use={*ledger, *removed, *(row.key for row in imported)},
    )
    for pair in pairing.pairs:
        _sort_pair(workspace, comparison, pair, ledger.get(pair.old.key))
    return comparison


def _facts(record: BetOrMovement, zone: tzinfo | None) -> RowFacts:
    """A selection that was stored as text, before we knew its market, is the same selection."""
    facts = facts_of(record, zone)
    if isinstance(record, Movement) or not isinstance(text := record.legs[0].selection, str):
        return facts
    match = record.legs[0].match
    known = read_selection(text, (match.home, match.away)) if len(record.legs) == 1 else None
    # A handicap is kept as text on purpose, until the user says which kind it is.
    if known is None or known.market is Market.HANDICAP:
        return facts
    return facts._replace(selection=str(known).casefold())


def _sort_pair(
    workspace: Workspace, into: Comparison, pair: Pair, standing: BetOrMovement | None
) -> None:
    old, new, certain = pair
    if standing is None or (isinstance(standing, Movement) and _is_adjustment(standing)):
        into.known.append(pair)  # A removed bet stays out, and a reconcile is sized here.
        return
    ours = _facts(standing, workspace.settings.zone)
    differing = _differing(workspace.settings, pair, ours)
    edit = Edit(old, new, standing, differing)
    if not certain and (differing or not old.file):
        into.edited.append(edit)
    elif not differing:
        into.known.append(pair)
        if new.facts.result and new.facts.result != ours.result and not new.identified:
            into.overruled.append(edit)
    elif set(differing) - _REMARKS <= _may_fill_in(workspace, edit):
        into.filled_in.append(edit)
    else:
        into.edited.append(edit)


def _is_adjustment(movement: Movement) -> bool:
    return movement.kind is EntryKind.ADJUSTMENT


def _differing(settings: Settings, pair: Pair, ours: RowFacts) -> list[str]:
    """The facts that the row has changed, unless the ledger has had the same change."""
    old, new, _ = pair
    names = [
        name
        for name in _COMPARED
        if getattr(new.facts, name) not in (getattr(old.facts, name), getattr(ours, name))
    ]
    ignored = set()
    if isinstance(old.record, Bet) and isinstance(new.record, Bet):
        # Without a column for it, the rate comes from the settings, which may have changed.
        usual = settings.commission(account_key(new.record.account))
        names += ["commission"] * (new.record.commission not in (usual, old.record.commission))
        # A match that has been stored since respells the same row.
        is_respelled = old.record.legs[0].match.match_id != new.record.legs[0].match.match_id
        if old.stem == new.stem and (is_respelled or not new.identified):
            ignored |= {"match", "selection"}
    if new.identified or not old.file:  # What such a row leaves blank, it does not know.
        ignored |= {name for name in ("result", "time", *_REMARKS) if not getattr(new.facts, name)}
    return [name for name in names if name not in ignored]


def _may_fill_in(workspace: Workspace, edit: Edit) -> set[str]:
    """The facts that a once pending row may set unasked. None if the user has settled the bet."""
    bet = edit.standing
    if isinstance(bet, Movement) or (edit.old.file and edit.old.facts.result):
        return set()
    if bet.verdict or bet.paid is not None or bet.cash_outs:
        return set()
    history = versions_of(workspace.records, bet.bet_id)
    if any(action.kind == "reopen" and not action.undone for action, _ in history):
        return set()
    terms = bet.stake, tuple(leg.odds for leg in bet.legs)
    is_same_bet = terms == (edit.new.facts.stake, edit.new.facts.odds)
    return {"result", "commission"} if is_same_bet else set()


def revised(workspace: Workspace, bet: Bet, row: Bet, differing: list[str]) -> Bet:
    """The bet with its row's changes, keeping whatever else was changed in the ledger."""
    changed = set(differing)
    fields = {name: getattr(row, name) for fact in changed for name in _FIELDS.get(fact, [])}
    is_other_match = row.day != bet.day and "date" in changed
    if changed & {"match", "selection"} or is_other_match or len(row.legs) != len(bet.legs):
        fields["legs"] = row.legs
    elif changed & {"odds", "result"}:
        fields["legs"] = tuple(
            ours._replace(
                odds=theirs.odds if "odds" in changed else ours.odds,
                verdict=theirs.verdict if "result" in changed else ours.verdict,
                score=ours.score or theirs.score,
            )
            for ours, theirs in zip(bet.legs, row.legs, strict=True)
        )
    alters_return = changed & {"match", "selection", "odds", "stake", "type"}
    if "result" in changed or (alters_return and row.result):
        fields |= {"verdict": row.verdict, "paid": row.paid, "cash_outs": row.cash_outs}
        if row.paid is not None or bet.paid is not None:  # A profit that is net has no rate.
            fields["commission"] = row.commission
    elif alters_return:
        fields["paid"] = None
    fields["settled_at"] = row.settled_at or (None if "date" in changed else bet.settled_at)
    return with_settling_time(workspace, checked(replace(bet, **fields)))


def _describe_edit(edit: Edit, settings: Settings) -> str:
    ours, theirs = (describe_facts(x, settings) for x in (edit.standing, edit.new.record))
    names = {"stake": "amount", "match": "kind"} if isinstance(edit.standing, Movement) else {}
    changes = ", ".join(
        f"{names.get(name, name)} {ours.get(name) or 'none'} → {theirs.get(name) or 'none'}"
        for name in edit.differing
    )
    what = describe_record(edit.standing, settings)
    if edit.old.file:
        return f"{what}: {changes}."
    return f"{what}, recorded by hand: {changes or 'the file has it too'}."
