#!/usr/bin/env python3
"""Run Forenoon's commands from a checkout; once installed, `forenoon` does the same."""

from assistant_site.server.cli import main

if __name__ == "__main__":
    main()
