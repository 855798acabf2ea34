"""deploy/nginx.conf in a real nginx, over https, under a sub-path, on a port of its own."""

import re
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.outside import ROOT, free_port, program
from tests.support.server import PASSWORD, wait_for

AROUND = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location / {{ return 410; }}
        {location}
    }}
}}
"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def public_url(empty_site, tmp_path):
    port = free_port()
    location = (ROOT / "deploy" / "nginx.conf").read_text().replace(":8000", f":{empty_site.port}")
    (tmp_path / "nginx.conf").write_text(AROUND.format(port=port, location=location))
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run([program("openssl"), *certify.split()], cwd=tmp_path, check=True)
    url = f"https://127.0.0.1:{port}/forenoon"
    empty_site.env |= {"FORENOON_URL": url, "FORENOON_TRUSTED_PROXIES": "127.0.0.1"}
    empty_site.start()
    command = [program("nginx"), "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]
    with subprocess.Popen(command) as nginx:
        try:
            wait_for(lambda: nginx.poll() is not None or is_listening(port), "nginx")
            yield url
        finally:
            nginx.terminate()


def addresses_on(page):
    return page.eval_on_selector_all(
        "[href], [src], [action], [formaction], [hx-get], [hx-post]",
        """all => all.flatMap(each => ["href", "src", "action", "formaction", "hx-get", "hx-post"]
            .map(name => each.getAttribute(name))).filter(url => url?.startsWith("/"))""",
    )


def test_a_newcomer_signs_up_works_and_never_leaves_the_sub_path(empty_site, public_url, new_page):
    page = new_page(ignore_https_errors=True, timezone_id="Asia/Tokyo")
    failed = []
    page.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))

    page.goto(re.search(r"\S+/setup/\S+", empty_site.log)[0])
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    page.get_by_label("Username").fill("nadia")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page).to_have_url(f"{public_url}/")
    assert {(each["path"], each["secure"]) for each in page.context.cookies()} == {
        ("/forenoon", True)
    }

    manifest = page.request.get(f"{public_url}/manifest.webmanifest").json()
    assert manifest["scope"] == manifest["share_target"]["action"] == "/forenoon/"
    page.goto(f"{public_url}/?text=Water+the+ferns")
    assert empty_site.json("tasks", "list") == []
    expect(page.get_by_label("Add a task")).to_have_value("Water the ferns")
    page.get_by_label("Add a task").press("Enter")
    page.get_by_role("button", name="Done: Water the ferns").click()
    page.get_by_role("status").filter(has_text="Completed").get_by_text("Undo").click()
    expect(page.get_by_role("button", name="Done: Water the ferns")).to_be_visible()

    sections = page.locator("header.top nav a").evaluate_all("all => all.map(each => each.href)")
    for url in [*sections, f"{public_url}/admin/", f"{public_url}/admin/tasks_app/task/add/"]:
        assert "max-age" in page.goto(url).headers["strict-transport-security"]
        assert [url for url in addresses_on(page) if not url.startswith("/forenoon/")] == []

    page.goto(f"{public_url}/settings")
    page.get_by_role("button", name="Log out").click()
    expect(page).to_have_url(f"{public_url}/login/")
    page.goto(f"{public_url}/admin/")
    page.get_by_label("Username").fill("nadia")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page).to_have_url(f"{public_url}/admin/")
    assert failed == []
