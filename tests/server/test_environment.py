import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_network

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from assistant_site.server import data_folder, environment
from assistant_site.server.environment import BadSetting
from tests.support.outside import ROOT


def read(**variables):
    return environment.read({"FORENOON_DATA_DIR": "/srv/forenoon", **variables})


def test_with_nothing_set_debug_is_off_and_no_proxy_is_believed():
    env = read()
    assert (env.debug, env.demo, env.url, env.proxies, env.user_header) == (
        False,
        False,
        None,
        [],
        "",
    )
    assert env.database["NAME"].parent == env.backup_dir.parent == env.data_dir


@pytest.mark.parametrize(
    ("typed", "origin", "prefix"),
    [
        ("https://home.example", "https://home.example", ""),
        (" HTTPS://Home.Example:443/forenoon/ ", "https://home.example", "/forenoon"),
        ("http://192.168.1.5:8080/apps/forenoon", "http://192.168.1.5:8080", "/apps/forenoon"),
        ("https://[fd00::5]:8443/", "https://[fd00::5]:8443", ""),
        ("https://дом.example", "https://xn--d1aqf.example", ""),
    ],
)
def test_the_public_address_is_read_as_a_browser_would_send_it(typed, origin, prefix):
    url = read(FORENOON_URL=typed).url
    assert (url.origin, url.prefix) == (origin, prefix)


def test_lists_take_commas_and_spaces():
    env = read(
        FORENOON_ALLOWED_HOSTS="NAS.example, .home.example,",
        FORENOON_TRUSTED_PROXIES="127.0.0.1 172.18.0.1/16",
    )
    assert env.hosts[-2:] == ["nas.example", ".home.example"]
    assert env.proxies == [ip_network("127.0.0.1"), ip_network("172.18.0.0/16")]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FORENOON_URL", "home.example"),
        ("FORENOON_URL", "ftp://home.example"),
        ("FORENOON_URL", "https://home.example:port"),
        ("FORENOON_URL", "https://home.example/?page=1"),
        ("FORENOON_URL", "https://home.example/a/../b"),
        ("FORENOON_URL", "https://nadia:hunter2@home.example"),
        ("FORENOON_ALLOWED_HOSTS", "*"),
        ("FORENOON_ALLOWED_HOSTS", '["nas.example"]'),
        ("FORENOON_ALLOWED_HOSTS", "https://nas.example"),
        ("FORENOON_TRUSTED_PROXIES", "caddy"),
        ("FORENOON_USER_HEADER", "HTTP_REMOTE_USER"),
        ("FORENOON_USER_HEADER", "Remote-User"),
        ("FORENOON_MODEL_API", "oracle"),
        ("FORENOON_DEBUG", "maybe"),
        ("FORENOON_BACKUPS_KEPT", "-1"),
        ("DATABASE_URL", "mysql://nadia:hunter2@db/forenoon"),
        ("DATABASE_URL", "postgres://nadia:hunter2#@db:x/forenoon"),
    ],
)
def test_a_bad_setting_is_named_and_its_password_is_not_repeated(name, value):
    with pytest.raises(BadSetting, match=name) as refusal:
        read(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_header_login_is_refused_when_every_address_counts_as_a_proxy():
    with pytest.raises(BadSetting, match="anyone could send"):
        read(FORENOON_USER_HEADER="Remote-User", FORENOON_TRUSTED_PROXIES="0.0.0.0/0")


@given(st.text("ab.:/[]%?@-дé 8"))
def test_any_address_is_either_refused_or_reads_back_the_same(rest):
    try:
        url = read(FORENOON_URL=f"https://{rest}").url
    except BadSetting:
        return
    assert read(FORENOON_URL=url.origin + url.prefix).url == url


def test_every_variable_is_in_the_manual():
    class Asked(dict):
        def get(self, name, default):
            return self.setdefault(name, default)

    environment.read(asked := Asked())
    manual = (ROOT / "docs" / "settings.md").read_text()
    assert len(asked) > 5
    names = {re.sub(r"(?<=^FORENOON_MODEL_).*", "…", name) for name in asked}
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_commands_that_start_together_get_one_private_key(tmp_path):
    folder = tmp_path / "new" / "data"
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(data_folder.prepare, [folder] * 8))
    assert keys == {(folder / "secret_key").read_text()}
    assert folder.stat().st_mode & 0o777 == 0o700
    assert (folder / "secret_key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("key", ["", "change-me", "x" * 64, "django-insecure-" + "abcdefgh" * 7])
def test_an_example_key_is_refused_and_left_alone(tmp_path, key):
    (tmp_path / "secret_key").write_text(key)
    with pytest.raises(BadSetting, match="too easy to guess"):
        data_folder.prepare(tmp_path)
    assert (tmp_path / "secret_key").read_text() == key


def test_a_data_folder_that_cannot_be_made_names_its_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadSetting, match="FORENOON_DATA_DIR"):
        data_folder.prepare(tmp_path / "file" / "data")


def test_the_compose_file_passes_on_every_setting_that_is_read():
    asked = set()

    class Watched(dict):
        def get(self, name, default):
            asked.add(name)
            return default

    environment.read(Watched())
    service = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]["forenoon"]
    passed_on = {entry.partition("=")[0] for entry in service["environment"]}
    assert asked - passed_on == {"FORENOON_DATA_DIR", "FORENOON_DEMO"}


def test_the_compose_file_names_the_address_that_a_proxy_on_the_host_arrives_from():
    text = (ROOT / "deploy" / "compose.yaml").read_text()
    [network] = yaml.safe_load(text)["networks"]["default"]["ipam"]["config"]
    for instructions in (text, (ROOT / "docs" / "hosting.md").read_text()):
        assert f"FORENOON_TRUSTED_PROXIES={network['gateway']}" in instructions


def test_the_image_has_every_extra_but_the_developers():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    [installed] = re.findall(r"ARG EXTRAS=(.*)", (ROOT / "deploy" / "Dockerfile").read_text())
    assert set(installed.split(",")) == extras.keys() - {"dev", "dev-caldav"}


def test_nginx_passes_on_a_host_that_http3_has_too():
    assert "proxy_set_header Host $host;" in (ROOT / "deploy" / "nginx.conf").read_text()
