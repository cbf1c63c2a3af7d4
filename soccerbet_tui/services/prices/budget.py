"""The month's credits. Every paid request passes through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import counted
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.feeds.replies import DownloadError, FailureCause
from soccerbet_tui.sources.providers.base import KeyRefused, Provider
from soccerbet_tui.store.live import purchases


def month_of(moment: datetime) -> tuple[datetime, datetime]:
    """Its start and the next one's, in UTC."""
    moment = moment.astimezone(UTC)
    start = datetime(moment.year, moment.month, 1, tzinfo=UTC)
    return start, (start + timedelta(days=31)).replace(day=1)


def spent_this_month(workspace: Workspace) -> int:
    return purchases.credits_between(workspace.prices, *month_of(workspace.clock.now()))


def check_affordable(workspace: Workspace, cost: int) -> None:
    budget = workspace.settings.monthly_credits
    if cost and budget and cost > (left := max(budget - spent_this_month(workspace), 0)):
        raise UserError(
            f"That would cost {counted(cost, 'credit')}, and {left:,} of your monthly_credits "
            f"of {budget:,} are left."
        )


@contextmanager
def paying(workspace: Workspace, provider: Provider, league: str, scores: bool) -> Iterator[None]:
    """For one request. Its cost is noted first, and stands unless it is known to be less."""
    if not (cost := provider.cost(not scores, scores)):
        yield
        return
    prices, before = workspace.prices, provider.credits_spent
    with prices.transaction():
        check_affordable(workspace, cost)
        purchase = purchases.Purchase(workspace.clock.now(), league, scores, cost)
        purchase_id = purchases.add_purchase(prices, purchase)
    try:
        yield
    except KeyRefused:
        purchases.delete_purchase(prices, purchase_id)
        raise
    except DownloadError as error:
        if error.is_uncharged:
            purchases.delete_purchase(prices, purchase_id)
        elif error.cause is FailureCause.MISSING:
            purchases.set_credits(prices, purchase_id, 0)
        raise
    purchases.set_credits(prices, purchase_id, provider.credits_spent - before)
