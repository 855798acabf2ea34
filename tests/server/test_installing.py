"""The installed `forenoon` command serves, far from any checkout."""

import os
import re
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.outside import ROOT, program

pytestmark = pytest.mark.skipif(
    not os.environ.get("CI"), reason="downloads every dependency; set CI=true to run it"
)


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def copy_sources(folder):
    """A copy of the sources, without anything compiled."""
    unwanted = shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "*.mo", "tests")
    return shutil.copytree(ROOT, folder, ignore=unwanted)


def as_wheel(checkout):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", checkout / "dist", checkout)
    return next((checkout / "dist").glob("forenoon-*.whl"))


def as_git_url(checkout):
    git = [program("git"), "-c", "user.name=Test", "-c", "user.email=test@home.example"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Release"]):
        run(*git, *step, cwd=checkout)
    return f"git+{checkout.as_uri()}"


def test_a_wheel_and_a_git_url_each_serve_styled_pages_in_both_languages(tmp_path, site):
    """They take turns in one environment, so that the dependencies are installed once."""
    home = tmp_path / "venv"
    venv.create(home)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin" / "python"]
    site.program = [str(home / "bin" / "forenoon")]
    site.env["DATABASE_URL"] = ""  # This install has no extras.
    site.env.pop("PYTHONPATH", None)
    for package in (as_wheel, as_git_url):
        checkout = copy_sources(tmp_path / package.__name__)
        run(*pip, "install", "--no-compile", package(checkout))
        shutil.rmtree(checkout)
        assert_serves(site, home)
        site.stop()
        run(*pip, "uninstall", "--yes", "forenoon")


def assert_serves(site, home):
    visitor = site.start("--demo").visitor(follow_redirects=True)
    assert "Пароль" in visitor.get("/", headers={"Accept-Language": "ru"}).text
    today = visitor.get(re.findall(r"http://\S+/demo/\S+", site.log)[-1])
    assets = re.findall(r'"(/static/[^"]+)"', today.text)
    assert {visitor.get(url).status_code for url in [today.url, "/admin/", *assets]} == {200}
    assert len(assets) > 2
    catalogues = len(list(ROOT.glob("assistant_site/locale/*/*/*.po")))
    assert len(list(home.glob("lib/*/*/assistant_site/locale/*/*/*.mo"))) == catalogues
    site.run("worker")
