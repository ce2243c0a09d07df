"""The user's proxy, as curl and browsers would read it from the environment."""

from collections.abc import Mapping
from urllib.parse import unquote

import urllib3

from aoc.errors import SetupError
from aoc.site.trust import tls_context

_HOST = "adventofcode.com"
# http_proxy serves for this https site too, because that is the one that aocd reads.
_VARIABLES = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY")


def make_pool(environment: Mapping[str, str], headers: dict[str, str]) -> urllib3.PoolManager:
    variable = next((name for name in _VARIABLES if environment.get(name, "").strip()), None)
    if variable is None or _is_exempt(environment):
        return urllib3.PoolManager(headers=headers, ssl_context=tls_context(environment))
    value = environment[variable].strip()
    try:
        url = urllib3.util.parse_url(value if "://" in value else f"http://{value}")
    except ValueError:
        url = urllib3.util.Url()
    if url.scheme not in ("http", "https") or not url.host:
        # Without the value, which may hold a password.
        raise SetupError(
            f"{variable} does not name an HTTP proxy.", "Set it to http://HOST:PORT, or unset it."
        )
    login = urllib3.make_headers(proxy_basic_auth=unquote(url.auth)) if url.auth else None
    return urllib3.ProxyManager(
        url._replace(auth=None).url,
        headers=headers,
        proxy_headers=login,
        ssl_context=tls_context(environment),
        proxy_ssl_context=tls_context(environment) if url.scheme == "https" else None,
    )


def _is_exempt(environment: Mapping[str, str]) -> bool:
    listed = environment.get("no_proxy") or environment.get("NO_PROXY") or ""
    names = (name.strip().lower().removesuffix(":443").lstrip(".") for name in listed.split(","))
    return any(name == "*" or f".{_HOST}".endswith(f".{name}") for name in names)
