"""Walk-forward replay, scores and season simulation."""
