"""The Table screen: standings, ratings and the simulated season."""
