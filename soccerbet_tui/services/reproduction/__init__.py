"""Published figures beside ours and beside a fair test. Hindsight exists here and nowhere else."""
