"""Everything about the site: the token, requests, pages, verdicts and the ledger."""
