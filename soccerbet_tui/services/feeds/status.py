"""Whether the feeds last answered, so that "no value" never looks like "the feed is down"."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.downloads import list_downloads

LIVE_PATH = "live"
# Live prices are fetched only on request, so an old failure may never be followed by a success.
_LIVE_TROUBLE_LASTS = timedelta(hours=12)


def feed_trouble(workspace: Workspace, leagues: Collection[str]) -> str:
    """A sentence on why this week's prices or results may be missing, or nothing."""
    live_since = datetime.now(UTC) - _LIVE_TROUBLE_LASTS
    for download in list_downloads(workspace.cache, leagues):
        if download.trouble and download.path != LIVE_PATH:
            return f"The last refresh failed: {download.trouble}"
        if download.trouble and download.tried_at > live_since:
            return f"The last live prices failed: {download.trouble}"
    return ""
