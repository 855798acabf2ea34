"""The certificates that Forenoon trusts when it connects to another server."""

import ssl
from pathlib import Path


def trusted_context() -> ssl.SSLContext:
    """Return a context that trusts the system's certificates and those in `SSL_CERT_FILE`.

    OpenSSL reads that file in the place of the system's, so naming a home server's certificate
    would otherwise end the trust in every public one.
    """
    context = ssl.create_default_context()
    system_file = Path(ssl.get_default_verify_paths().openssl_cafile)
    if system_file.is_file():
        context.load_verify_locations(system_file)
    return context
