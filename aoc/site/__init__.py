"""Everything about the site: the token, requests, pages, verdicts and what is kept of them."""
