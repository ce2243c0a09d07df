"""Which certificates are trusted: the system's, or those that the environment names."""

import os
import ssl
import sys
from collections.abc import Mapping

import truststore
from urllib3.util import create_urllib3_context

_FILE, _FOLDER = "SSL_CERT_FILE", "SSL_CERT_DIR"


def tls_context(environment: Mapping[str, str]) -> ssl.SSLContext:
    if is_wine():  # whose imitation of Windows' check accepts a certificate of any issuer
        return _named_by(environment) or ssl.create_default_context()
    # Not Python's own default: python.org's macOS builds come with no certificates at all.
    return _named_by(environment) or truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def is_wine() -> bool:
    if sys.platform != "win32":
        return False

    import ctypes

    return hasattr(ctypes.windll.ntdll, "wine_get_version")


def remedy_for_distrust(environment: Mapping[str, str]) -> str:
    """What to do about a certificate that could not be verified."""
    variable = next((name for name in (_FILE, _FOLDER) if environment.get(name)), None)
    if variable is None:
        return (
            "Check your clock. If your network inspects HTTPS, add its certificate to the system's "
            f"trust store, or set {_FILE} to a PEM file that holds it."
        )
    flaw = "certificates that do not vouch for it" if _named_by(environment) else "no certificates"
    return f"{variable} names {flaw}. Mend it, or unset it to use the system's trust store."


def _named_by(environment: Mapping[str, str]) -> ssl.SSLContext | None:
    """None if the variables name nothing of use. OpenSSL, too, passes over a stale path."""
    file, folders = environment.get(_FILE, ""), environment.get(_FOLDER, "").split(os.pathsep)
    folders = [folder for folder in folders if os.path.isdir(folder)]
    if not file and not folders:
        return None
    context = create_urllib3_context()
    try:
        context.load_verify_locations(cafile=file)
    except OSError:
        if not folders:
            return None
    for folder in folders:
        context.load_verify_locations(capath=folder)
    context.load_default_certs()
    return context
