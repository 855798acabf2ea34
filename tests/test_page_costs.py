"""More rows cost no more queries. What they cost in time is for tests.benchmarks.household."""

import json
from datetime import UTC, datetime

import time_machine
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from tests.support.household import Size, fill
from tests.support.household_pages import PAGES, WORDS

# Enough for every section to have something to show, and then several times that.
FEW = Size(open_tasks=300, closed_tasks=20, series=3, memories=100, mails=700)
MANY = Size(open_tasks=600, closed_tasks=200, series=40, memories=300, mails=1_500)
# A word that no memory holds is guessed at, which takes queries of its own.
LISTS = PAGES | {"Memory, three words": f"/memory/?q={'+'.join(WORDS[:3])}"}
del LISTS["A note"]  # So does each kind of thing that goes with it.

HEAVY = {
    *("anyio", "apprise", "bs4", "charset_normalizer", "cryptography", "httpx2", "icalendar"),
    *("inscriptis", "lxml", "mcp", "ninja", "numpy", "PIL", "publicsuffixlist", "pydantic"),
    *("pypdf", "rapidfuzz", "rich", "yaml"),
    "assistant_site.transfer.exporting",
}
# Follows links in a process of its own, up to the admin's first page. Exports are no pages.
VISIT = """
import json, re, sys
from django.test import Client
from assistant_site.server.management.commands import serve

client, pages = Client(headers={"Host": "localhost"}), ["/", "/search/?q=xylophone"]
client.force_login(User.objects.get())
for page in pages:
    response = client.get(page, follow=True)
    assert response.status_code == 200, page
    for link in re.findall(r'<a [^>]*href="(/[^"?#]*)', response.getvalue().decode()):
        if link not in pages and not re.match("/(admin|export)/.", link):
            pages.append(link)
print(json.dumps([pages, list(sys.modules)]))
"""


# The household's rows are drawn from the date, and on some days a section has none.
@time_machine.travel(datetime(2026, 12, 29, 21, tzinfo=UTC))
def test_each_list_takes_the_same_queries_with_few_rows_and_with_many(as_nadia, nadia, tom):
    def queries(url):
        with CaptureQueriesContext(connection) as seen:
            assert as_nadia.get(url).status_code == 200
        return len(seen)

    def queries_at(size):
        with transaction.atomic():
            fill(nadia, tom, size)
            counts = {name: queries(url) for name, url in LISTS.items()}
            transaction.set_rollback(True)
        return counts

    as_nadia.get("/")  # The day's first visit renews the login.
    assert queries_at(FEW) == queries_at(MANY)


def test_a_visit_to_the_pages_loads_no_heavy_library(site):
    visited, loaded = json.loads(site.python(VISIT))
    assert {"/api/v1/docs", "/settings/reminders/", "/admin/"} <= set(visited)
    assert HEAVY & set(loaded) == set()
