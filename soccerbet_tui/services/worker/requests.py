"""What the app sends to its worker."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple


class Start(NamedTuple):
    job_id: int
    folder: Path
    as_of: datetime | None
    demo: bool
    task: bytes  # Unpickled in the job's own thread, as that may import slow modules.


class Cancel(NamedTuple):
    job_id: int
