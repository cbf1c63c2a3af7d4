"""`hedge`, and the `bet` commands that value a cash-out or a free bet."""

import click

from soccerbet_tui.cli.columns import columns_of
from soccerbet_tui.cli.context import pass_workspace
from soccerbet_tui.cli.ledger.options import AMOUNT, MONEY, NUMBER, ODDS, RATE, bet_argument, show
from soccerbet_tui.cli.options import format_option
from soccerbet_tui.cli.output import is_table, match_row, print_rows, say
from soccerbet_tui.core.money import Money
from soccerbet_tui.core.prices.books import book_key, book_title
from soccerbet_tui.core.prices.odds import Odds
from soccerbet_tui.services.ledger import hedging
from soccerbet_tui.services.ledger.limits import limit_reached
from soccerbet_tui.services.ledger.offers import free_bet_uses
from soccerbet_tui.services.ledger.own_books import betting_settings
from soccerbet_tui.services.workspace import Workspace

_HEDGE_COLUMNS = columns_of("side stake liability if_wins if_loses")
_VALUE_COLUMNS = columns_of("fair_value offer difference")
_USE_COLUMNS = columns_of("match_id date selection book odds probability worth")


@click.command("hedge")
@bet_argument
@click.option("--odds", type=ODDS, required=True, help="The price now on offer for the hedge.")
@click.option("--commission", type=RATE, help="As 0.02 or 2%. Default: the account's.")
@click.option("--account", help="Where it would be placed. Default: your exchange.")
@click.option("--record", is_flag=True, help="Record it too.")
@format_option
@pass_workspace
def hedge_command(
    workspace: Workspace,
    bet_id: int,
    odds: Odds,
    commission: float | None,
    account: str | None,
    record: bool,
) -> None:
    """Show the opposite bet that levels an open one, and the profit if that wins or loses."""
    terms = bet_id, odds, account or hedging.likely_exchange(workspace), commission
    bet, if_wins, if_loses = hedging.plan_hedge(workspace, *terms)
    row = {"side": bet.kind, "stake": bet.stake, "liability": bet.risk}
    print_rows(_HEDGE_COLUMNS, [row | {"if_wins": if_wins, "if_loses": if_loses}])
    if record:
        show(hedging.record_hedge(workspace, *terms))
    else:
        where = f"at {bet.account}, with {bet.commission * 100:g}% commission"
        say(f"{bet.title}, {bet.pick}, {where}. Add --record once it is placed.")


@click.command()
@bet_argument
@click.option("--offer", type=MONEY, help="What the bookmaker offers to cash it out for.")
@format_option
@pass_workspace
def worth(workspace: Workspace, bet_id: int, offer: Money | None) -> None:
    """Show an open bet's fair value before kick-off, against a cash-out offer."""
    value = hedging.value_now(workspace, bet_id)
    difference = None if offer is None else offer - value
    row = {"fair_value": value, "offer": offer, "difference": difference}
    print_rows(_VALUE_COLUMNS, [row])
    if offer is not None:
        say(hedging.compare_offer(offer, value, workspace.settings.currency))


@click.command()
@click.argument("amount", type=AMOUNT)
@click.option("--account", default="", help="The bookmaker that gave it. Default: any of yours.")
@click.option("--limit", type=NUMBER, default=10, metavar="N", help="Default: the best 10.")
@format_option
@pass_workspace
def free(workspace: Workspace, amount: Money, account: str, limit: int) -> None:
    """List this week's best uses of a free bet of AMOUNT."""
    usable = book_key(account).__eq__ if account else betting_settings(workspace).can_bet_at
    rows = [
        match_row(use.match)
        | use._asdict()
        | {
            "match": use.match.title,
            "book": book_title(use.book),
            "worth": round(use.rate * amount),
        }
        for use in free_bet_uses(workspace)
        if usable(use.book)
    ]
    columns = columns_of("match_id match", _USE_COLUMNS) if is_table() else _USE_COLUMNS
    print_rows(columns, rows[:limit])
    if not rows:
        say(limit_reached(workspace) or "No current prices are stored there. Try `sync`.")
