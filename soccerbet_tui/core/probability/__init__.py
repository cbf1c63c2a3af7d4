"""Score grids and forecasts, for one match and for many."""
