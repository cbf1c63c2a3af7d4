"""Records and arithmetic, with no input or output."""
