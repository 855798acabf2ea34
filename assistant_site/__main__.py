"""`python -m assistant_site` is the `forenoon` command; the server starts its worker this way."""

from assistant_site.server.cli import main

main()
