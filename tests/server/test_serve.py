import os
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.server import PASSWORD, wait_for


def printed_link(site):
    return re.findall(r"http://\S+/(?:setup|demo)/\S+", site.log)[-1]


def stylesheets(page):
    return re.findall(r'rel="stylesheet" href="([^"]+)"', page.text)


def test_a_first_start_makes_everything_and_its_link_makes_exactly_one_account(new_site):
    link = printed_link(new_site.start())
    visitors = [new_site.visitor() for _ in range(4)]
    for visitor in visitors:
        assert "data-browser-zone" in visitor.get(link).text

    def sign_up(number):
        form = {"time_zone": "Europe/Berlin", "language": "en", "date_order": "dmy"}
        form |= {"username": f"rival{number}", "password1": PASSWORD, "password2": PASSWORD}
        return visitors[number].submit(link, form).status_code

    with ThreadPoolExecutor(4) as pool:
        codes = list(pool.map(sign_up, range(4)))
    assert sorted(codes) == [302, 404, 404, 404]
    assert visitors[codes.index(302)].get("/").status_code == 200
    assert new_site.python("print(User.objects.get().is_superuser)") == "True"
    assert new_site.log.count(link.split("/")[-2]) == 1


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_it_stops_cleanly_and_leaves_no_process(server, how):
    assert server.stop(how) == 0
    assert server.log.endswith("Forenoon has stopped.\n")
    assert "Traceback" not in server.log
    assert "/setup/" not in server.log
    with pytest.raises(ProcessLookupError):
        os.killpg(server.process.pid, 0)


def test_a_second_server_on_the_same_data_is_refused(server):
    refused = server.run("serve", "--bind", "127.0.0.1:0", check=False)
    assert refused.returncode == 1
    assert refused.stderr == f"A Forenoon server is running on {server.data_dir}. Stop it first.\n"


def test_a_port_in_use_is_one_line_that_names_the_option(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = site.run("serve", "--bind", f"127.0.0.1:{taken.getsockname()[1]}", check=False)
    assert refused.returncode == 1
    assert re.fullmatch(r".*Address already in use.*--bind\.\n", refused.stderr)


def test_a_phone_at_home_logs_in_over_plain_http_and_may_cache_the_styles(server):
    address = "192.168.1.5:8000"
    phone = server.visitor(headers={"Host": address, "Origin": f"http://{address}"})
    assert phone.log_in().status_code == 302
    today = phone.get("/")
    assert today.status_code == 200
    assert "Strict-Transport-Security" not in today.headers
    styles = phone.get(stylesheets(today)[0])
    assert "immutable" in styles.headers["Cache-Control"]
    assert styles.headers["Content-Encoding"] == "gzip"


def test_the_demo_has_no_password_touches_no_real_data_and_cleans_up(new_site, tmp_path):
    new_site.env["TMPDIR"] = str(tmp_path)
    visitor = new_site.start("--demo").visitor()
    assert visitor.log_in("nadia", "nadia").status_code == 200
    assert visitor.get("/demo/guess/").status_code == 404
    today = visitor.get(printed_link(new_site), follow_redirects=True)
    assert (today.url.path, today.status_code) == ("/", 200)
    assert all(word in today.text for word in ["2 days late", "Generate", "Confirm"])
    assert list(tmp_path.glob("forenoon-demo-*"))
    assert new_site.stop() == 0
    assert not new_site.data_dir.exists()
    assert not list(tmp_path.glob("forenoon-demo-*"))


def test_the_usual_django_habits_give_a_styled_site_with_debug_off(new_site):
    new_site.run("migrate")
    new_site.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    new_site.run("createsuperuser", "--noinput", "--username=nadia", "--email=")
    new_site.process = new_site.spawn("runserver", "--noreload", new_site.port)
    assert wait_for(new_site.health, "runserver")["worker"] != "not watched"
    visitor = new_site.logged_in()
    for path in ["/", "/admin/"]:
        assert {visitor.get(url).status_code for url in stylesheets(visitor.get(path))} == {200}
    assert "URLconf" not in visitor.get("/nowhere/").text


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="reads Linux's /proc")
def test_the_web_process_loads_no_heavy_library_for_today(server):
    assert server.logged_in().get("/").status_code == 200
    loaded = Path(f"/proc/{server.process.pid}/maps").read_text()
    assert "python" in loaded
    assert re.findall(r"/(numpy|lxml|cryptography|onnxruntime|tokenizers)/", loaded) == []


def test_a_proxy_may_cut_the_sub_path_off_and_send_no_header_of_its_own(site):
    site.env["FORENOON_URL"] = "https://home.example/forenoon"
    proxy = site.start().visitor(headers={"Host": "home.example"})
    for prefix in ("", "/forenoon"):
        assert proxy.get(f"{prefix}/tasks/").headers["Location"].endswith("next=/forenoon/tasks/")
        assert proxy.get(f"{prefix}/healthz").status_code == 200
        login = proxy.get(f"{prefix}/login/")
        assert "Secure" in login.headers["Set-Cookie"]
        assert "max-age" in login.headers["Strict-Transport-Security"]
        assert proxy.get(prefix + stylesheets(login)[0].removeprefix("/forenoon")).is_success
    bypassing = site.visitor(headers={"Origin": site.url}).submit("/login/")
    assert "Open https://home.example/forenoon." in bypassing.text
