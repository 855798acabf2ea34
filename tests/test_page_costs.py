"""More rows cost no more queries. What they cost in time is for tests.benchmarks.household."""

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from tests.support.household import Size, fill
from tests.support.household_pages import PAGES, WORDS

# Enough for every section to have something to show, and then several times that.
FEW = Size(open_tasks=300, closed_tasks=20, series=3, memories=100, mails=300)
MANY = Size(open_tasks=600, closed_tasks=200, series=40, memories=300, mails=1_500)
# A word that no memory holds is guessed at, which takes queries of its own.
LISTS = PAGES | {"Memory, three words": f"/memory/?q={'+'.join(WORDS[:3])}"}
del LISTS["A note"]  # So does each kind of thing that goes with it.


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


def test_heavy_libraries_wait_for_their_first_use(site):
    heavy = {"charset_normalizer", "httpx2", "ninja", "numpy", "rapidfuzz"}
    code = f"import sys, assistant_site.urls; print(sorted({heavy} & sys.modules.keys()))"
    assert site.python(code) == "[]"
