"""Puts the templates and the compiled translations into the wheel."""

import runpy
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):
    def initialize(self, version, build_data):
        package = Path(self.root, "assistant_site")
        translations = runpy.run_path(str(package / "server" / "translations.py"))
        translations["compile_stale"](package / "locale")
        if version != "editable":  # An editable install reads the checkout's own templates.
            build_data["force_include"]["templates"] = "assistant_site/templates"
