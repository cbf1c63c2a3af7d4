"""The user's own stake and loss limits, and the pause. They hide tips, but block no bet."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from soccerbet_tui.core.money import Money, format_money
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.ledger.periods import profit_between, staked_between


class LimitUsage(NamedTuple):
    name: str  # Such as "weekly stake".
    used: Money
    limit: Money


def limit_usage(workspace: Workspace) -> list[LimitUsage]:
    """The limits that are set, over the calendar week (from Monday) and month so far."""
    settings, records, now = workspace.settings, workspace.records, workspace.clock.now()
    today, end = workspace.local(now).date(), now + timedelta(seconds=1)
    monday, first = today - timedelta(days=today.weekday()), today.replace(day=1)
    usage = []
    for period, day, stake_limit, loss_limit in (
        ("weekly", monday, settings.weekly_stake_limit, settings.weekly_loss_limit),
        ("monthly", first, settings.monthly_stake_limit, settings.monthly_loss_limit),
    ):
        start = _local_midnight(day, settings.zone)
        if stake_limit is not None:
            usage.append(
                LimitUsage(f"{period} stake", staked_between(records, start, end), stake_limit)
            )
        if loss_limit is not None:
            lost = max(-profit_between(records, start, end), 0)
            usage.append(LimitUsage(f"{period} loss", lost, loss_limit))
    return usage


def _local_midnight(day: date, zone: ZoneInfo | None) -> datetime:
    return datetime.combine(day, time(), zone).astimezone()


def limit_reached(workspace: Workspace) -> str | None:
    """Why no bets should be suggested, if that is so."""
    return next(iter(limit_warnings(workspace, 0)), None)


def limit_warnings(workspace: Workspace, risk: Money) -> list[str]:
    """The pause, the limits already reached, and those that risking this much more would pass."""
    settings = workspace.settings
    warnings = []
    if (last := settings.paused_until) and workspace.local(workspace.clock.now()).date() <= last:
        warnings.append(f"You have paused betting until the end of {last.day} {last:%B %Y}.")
    for name, used, limit in limit_usage(workspace):
        so_far, cap = (format_money(amount, settings.currency) for amount in (used, limit))
        if used >= limit:
            warnings.append(f"You have reached your {name} limit: {so_far} of {cap}.")
        elif used + risk > limit:
            verb = "takes" if name.endswith("stake") else "could take"
            warnings.append(f"This {verb} you over your {name} limit: {so_far} of {cap} is used.")
    return warnings
