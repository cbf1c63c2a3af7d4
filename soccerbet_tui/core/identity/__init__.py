"""Which club and which match each source's report means."""
