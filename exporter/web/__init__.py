"""Everything that is served over HTTP: the scrape, the page, and the audit receiver."""
