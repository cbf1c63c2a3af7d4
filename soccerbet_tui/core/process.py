"""How each of the program's processes is set up, before NumPy loads."""

import gc
import os


def tune_process() -> None:
    # The matrices here are small: BLAS threads cost more to start and wake than they save.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # A week of prices is many small tuples, which frequent collections would walk in vain.
    gc.set_threshold(50_000)
    # Once glibc has freed a block this large, it reuses arrays' memory instead of asking again.
    bytes(8 << 20)
