"""What a page reads once is never carried into an action or another request."""

from assistant_site.core.snapshot import snapshot
from tasks_app import actions, sharing


def test_sharing_is_read_once_for_a_page_and_afresh_outside(nadia, tom, django_assert_num_queries):
    home = actions.add_list(user=nadia, name="Home", members=[tom]).subject
    with snapshot(), django_assert_num_queries(3):
        for _ in range(3):
            assert list(sharing.lists_by_id(tom)) == list(sharing.lists_by_id(nadia)) == [home.pk]
    home.memberships.all().delete()
    assert not sharing.lists_by_id(tom)
