"""The test's own push service stands in for a real one, and DevTools delivers its message."""

import json
from contextlib import closing
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from assistant_site.notifications import push
from assistant_site.notifications.models import Channel
from tasks_app.actions import add_task
from tasks_app.models import Task
from tests.support.notifying import push_service, work_off
from tests.support.server import wait_for

SUBSCRIBE = """PushManager.prototype.subscribe = ({ applicationServerKey }) =>
  applicationServerKey === "%s" && %s"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map(({ body, actions }) => [body, actions.map(({ title }) => title)])"""
PRESS_DONE = """async () => {
  const [notification] = await registration.getNotifications();
  await obeyPress({ notification, action: notification.actions[0].action });
}"""


@pytest.fixture
def browser(launch):
    """The whole of Chromium, since its shell shows no notifications."""
    with closing(launch()) as whole:
        yield whole


def test_a_decrypted_message_is_shown_and_its_done_finishes_the_task(page_of, nadia, live_server):
    page = page_of(nadia, service_workers="allow", permissions=["notifications"])
    with push_service() as service:
        page.add_init_script(SUBSCRIBE % (push.public_key(), service.subscription))
        page.goto("/settings/reminders/")
        page.get_by_role("button", name="Notify this browser").click()
        expect(page.get_by_text("This browser", exact=True)).to_be_visible()
        at = timezone.localtime(timezone=nadia.zone) - timedelta(minutes=1)
        add_task(user=nadia, text="Bins <b>", due_on=at.date(), due_time=at.time(), remind_before=0)
        Channel.objects.update(next_look_at=at)
        work_off()
    [message] = service.messages
    tools, registered = page.context.new_cdp_session(page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda e: registered.extend(e["registrations"])
    )
    tools.send("ServiceWorker.enable")
    wait_for(lambda: page.evaluate("true") and registered, "the worker")
    pushed = {"origin": live_server.url, "registrationId": registered[0]["registrationId"]}

    def deliver():
        """Chromium may drop a notification that is listed too soon. Its tag keeps it single."""
        tools.send("ServiceWorker.deliverPushMessage", pushed | {"data": json.dumps(message)})
        page.wait_for_timeout(500)
        return page.evaluate(SHOWN)

    shown = wait_for(deliver, "the notification")
    assert shown == [["Bins <b>", ["Done", "Snooze"]]]
    page.context.service_workers[0].evaluate(PRESS_DONE)
    assert Task.objects.get().status == "done"
