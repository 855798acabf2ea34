"""The service worker's script, which a browser asks for again at each visit."""

import re


def test_the_worker_needs_no_login_is_never_cached_and_imports_real_files(client, db):
    answer = client.get("/service-worker.js")
    assert answer["Content-Type"] == "text/javascript"
    assert "no-cache" in answer["Cache-Control"]
    imported = re.findall(r'"(/static/[^"]+)"', answer.text)
    assert {client.get(address).status_code for address in imported} == {200}
