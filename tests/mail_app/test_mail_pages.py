import io

import lxml.html
import pytest
from django.core.management import CommandError
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from mail_app import actions, demo, panel
from mail_app.models import Lesson, Mail
from mail_app.queries import mails_needing
from mail_app.sources.texts import read_message
from memory_app.actions import add_memory
from memory_app.models import Memory
from tasks_app.models import Task
from tests.support.mail import again, bill, imported, in_days, judged, letter, offer, scam
from tests.support.mail_servers import PASSWORD
from tests.support.pages import everything, run, run_json, toast, undo_last

LISTS = ["", "?show=needs-you", "?show=backlog", "lessons/", "groups/", "batches/", "accounts/"]


@pytest.fixture
def today(rf, nadia):
    def section():
        request = rf.get("/")
        request.user = nadia
        return render_to_string("mail/_panel.html", panel.context(request))

    return section


def bills(count, start=0):
    return [bill(f"Bill {n}", amount=f"£{n + 1}.50") for n in range(start, start + count)]


def test_today_shows_what_needs_you_and_counts_the_rest(nadia, today):
    assert "No mail yet" in today()
    judged(nadia, bill(), scam(), offer())
    judged(nadia, scam("Already in junk"), folder="Junk")
    imported(nadia, letter())
    section = today()
    for words in ("£118.42", "Confirm", "suspended", "1 quiet", "1 scam in junk"):
        assert words in section
    assert "1 mail is waiting" in section
    assert "Spring sale" not in section
    assert "Already in junk" not in section


def test_beyond_a_few_they_fold_into_a_count_that_leads_to_every_candidate(nadia, as_nadia, today):
    judged(nadia, *bills(5))
    Mail.objects.update(is_backlog=False)
    assert today().count(">Confirm<") == 3
    assert 'href="/mail/?show=needs-you">2 more need you' in today()
    assert as_nadia.get("/mail/?show=needs-you").text.count(">Confirm<") == 5


def test_a_backlog_is_one_line_leading_to_mark_all_handled(nadia, as_nadia, today):
    *_, last_seen = judged(nadia, *bills(5))
    assert "Review 5 earlier mails" in today()
    assert "Bill 1" not in today()
    assert "Mark all handled" in as_nadia.get("/mail/?show=backlog").text
    (unseen,) = judged(nadia, scam())
    before = everything(recorded_only=True)
    response = as_nadia.post("/mail/handled/?show=backlog", {"newest": last_seen.pk})
    assert toast(response) == "Handled 5 mails"
    assert list(mails_needing(nadia)) == [unseen]
    assert {task.status for task in Task.objects.all()} == {"dropped"}
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_mail_is_listed_by_mark_group_and_words(nadia, as_nadia):
    water, sale, russian = judged(nadia, bill(), offer(), letter("Новые СЧЕТА за воду"))

    def listed(query):
        return list(as_nadia.get(f"/mail/?{query}").context["page"])

    assert listed("show=matters&q=BRIGHTWATER+bills") == [water]
    assert listed(f"group={sale.group_id}") == [sale]
    assert listed("q=счетов") == [russian]
    assert listed("q=wombat") == []
    assert len(listed("show=nonsense&group=x&page=-1")) == 3


def test_more_mail_costs_no_more_queries(nadia, as_nadia, today):
    def queries_with(mails):
        for mail in judged(nadia, *mails):
            actions.correct_mail(user=nadia, mail_id=mail.pk, group=mail.subject)
        with CaptureQueriesContext(connection) as queries:
            today()
            for page in LISTS:
                assert as_nadia.get(f"/mail/{page}").status_code == 200
        return len(queries)

    as_nadia.get("/mail/")
    assert queries_with(bills(4)) == queries_with(bills(9, start=4))


def test_the_reading_view_is_plain_text_and_shows_where_links_lead(nadia, as_nadia):
    raw = (
        "From: a@b.example\nSubject: <script>x</script>\nContent-Type: text/html; charset=utf-8\n\n"
        '<img src="https://pixel.example/p.gif">&lt;b&gt;Hello <a href="javascript:x()">here</a>'
        '<a href="https://bank.example@еvil.example/login">bank.example</a>'
    )
    (mail,) = judged(nadia, raw.encode())
    page = as_nadia.get(mail.get_absolute_url()).text
    assert "&lt;b&gt;Hello" in page
    assert "<strong>xn--vil-qdd.example</strong>" in page
    for active in ("<script>x", "<img", "pixel.example", "javascript:"):
        assert active not in page


def test_a_mail_is_remembered_once_and_its_page_shows_what_bears_on_it(nadia, as_nadia):
    add_memory(user=nadia, text="The Brightwater water bill account is in Tom's name")
    (mail,) = judged(nadia, bill(more="Ring 0100 555 for leaks."))
    assert "in Tom&#x27;s name" in as_nadia.get(mail.get_absolute_url()).text
    for _ in range(2):
        response = as_nadia.post(f"/mail/{mail.pk}/remember/")
    assert toast(response) == "That is already remembered."
    assert "0100 555" in Memory.objects.get(kind="episode", from_mail=True).text


@pytest.mark.parametrize("url", ["/mail/{}/correct/", "/admin/mail_app/mail/{}/change/"])
def test_the_form_teaches_only_what_was_changed(nadia, as_nadia, url):
    (mail,) = judged(nadia, bill())
    url = url.format(mail.pk)
    assert str(mail.due_on) in as_nadia.get(url).text
    as_nadia.post(url, {"mark": "matters", "group_label": mail.group_label, "due_on": ""})
    assert (Lesson.objects.get().change, again(mail).task) == ("No due date", None)


def test_a_mail_entered_in_the_admin_is_on_today_at_once(as_nadia, today):
    text = f"Please pay £20.00 by {in_days(5):%d %B %Y}."
    entered = {"sender": "Водоканал <bills@water.example>", "subject": "Your bill", "text": text}
    assert as_nadia.post("/admin/mail_app/mail/add/", entered).status_code == 302
    assert "Водоканал" in today()
    assert Task.objects.get().due_on == in_days(5)


def test_nobody_else_can_see_or_touch_it(nadia, as_tom, as_nadia, pymap, model_server):
    (mail,) = judged(nadia, bill())
    actions.correct_mail(user=nadia, mail_id=mail.pk, group="Private")
    account, lesson = pymap.add_to(nadia).pk, Lesson.objects.get().pk
    pages = [f"{mail.pk}/", f"{mail.pk}/correct/"]
    pages += [f"groups/{mail.group_id}/", f"?group={mail.group_id}"]
    pages += [f"accounts/{account}/", f"accounts/{account}/question/"]
    buttons = [f"{mail.pk}/{verb}/" for verb in ("mark", "handled", "task", "remember", "judge")]
    buttons += [f"lessons/{lesson}/undo/", f"lessons/{lesson}/apply/"]
    buttons += [f"accounts/{account}/remove/", f"accounts/{account}/model/"]
    before = everything()
    assert {as_nadia.get(f"/mail/{url}", follow=True).status_code for url in pages} == {200}
    assert {as_nadia.get(f"/mail/{url}").status_code for url in buttons} == {405}
    assert {as_tom.get(f"/mail/{url}").status_code for url in pages} == {404}
    assert {as_tom.post(f"/mail/{url}", {"mark": "neither"}).status_code for url in buttons} == {
        404
    }
    assert everything() == before
    for model in ("mail", "account", "group", "lesson", "batch", "kepttext"):
        url = f"/admin/mail_app/{model}/"
        assert not as_tom.get(url).context["cl"].result_list
        row = as_nadia.get(url).context["cl"].result_list[0]
        assert as_nadia.get(f"{url}{row.pk}/change/").status_code == 200


def test_the_commands_fetch_judge_list_show_and_correct(nadia, pymap, monkeypatch):
    pymap.deliver(bill(more="\x1b[2JGoodbye"))
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
    run("mail", "connect", "anna", "--host=127.0.0.1", f"--port={pymap.port}", "--security=none")
    assert run_json("mail", "fetch") == {"accounts": 1, "added": 1, "unreadable": 0}
    assert run_json("mail", "list")[0]["mark"] is None
    assert run_json("mail", "judge") == {"judged": 1, "waiting": 0}
    (mail,) = run_json("mail", "list")
    expected = {
        "sender": "billing@brightwater.example",
        "due": str(in_days(10)),
        "judge": "built-in",
    }
    assert mail.items() >= expected.items()
    assert "Goodbye" in run_json("mail", "show", mail["id"])["text"]
    assert "\x1b" not in run("mail", "show", mail["id"])
    corrected = run_json("mail", "correct", mail["id"], "--mark", "scam warning", "--due", "none")
    assert (corrected["mark"], corrected["due"], corrected["judge"]) == (
        "scam warning",
        None,
        "owner",
    )
    run("mail", "unlearn", run_json("mail", "lessons")[0]["id"])
    assert run_json("mail", "handle", mail["id"])["handled"]
    assert run_json("mail", "judge", "--again")["judged"] == 1


def test_a_failed_fetch_fails_the_command(nadia, pymap):
    pymap.add_to(nadia, username="nobody")
    with pytest.raises(CommandError, match="Home: The server refused"):
        run("mail", "fetch")


def test_the_demo_has_a_bill_a_request_and_a_scam(nadia):
    demo.fill(nadia)
    needing = {mail.subject: (mail.mark, bool(mail.candidate)) for mail in mails_needing(nadia)}
    assert needing == {
        "Your water bill": ("matters", True),
        "Lease renewal": ("matters", False),
        "Boiler service": ("matters", True),
        "Hillside News": ("matters", True),
        "Re: Kitchen tap": ("matters", False),
        "Your account has been suspended": ("scam warning", False),
    }
    rise = Mail.objects.get(subject="Your subscription renews soon")
    assert (rise.mark, rise.is_handled) == ("matters", True)


@pytest.mark.parametrize(
    ("typed", "who", "address"),
    [
        ("Иван <иван@почта.example>", "Иван", "иван@почта.example"),
        ("ana@", "ana@", ""),
        ("Bank: loans; cards", "Bank: loans; cards", ""),
        ("=?utf-8?q?Ana=0ATo:_x?= <ana@home.example>", "Ana To: x", "ana@home.example"),
    ],
)
def test_a_pasted_mail_is_taken_however_its_sender_is_typed(as_nadia, typed, who, address):
    as_nadia.post("/admin/mail_app/mail/add/", {"sender": typed, "subject": "Счёт", "text": "Да"})
    mail = Mail.objects.get()
    assert (mail.who, mail.sender, mail.subject) == (who, address, "Счёт")
    assert read_message(mail).text.strip() == "Да"


@pytest.mark.parametrize("sender", ["@@<>", "<>", "<@@>", '""', ",;"])
def test_a_pasted_mail_needs_a_sender_with_a_name_or_an_address(as_nadia, sender):
    entered = {"sender": sender, "subject": "Hello", "text": "What I typed"}
    page = as_nadia.post("/admin/mail_app/mail/add/", entered).text
    assert "Give the sender’s name or address." in page
    assert "What I typed" in page
    assert not Mail.objects.exists()


def test_pasting_a_mail_twice_says_that_it_is_already_there(as_nadia):
    entered = {"sender": "ana@home.example", "subject": "Hello", "text": "Hi. " * 20_000}
    first, second = (as_nadia.post("/admin/mail_app/mail/add/", entered) for _ in range(2))
    assert (first.status_code, Mail.objects.count()) == (302, 1)
    assert "You already have this mail" in second.text


def test_a_listed_mails_corrections_are_fetched_and_only_by_its_owner(nadia, tom, client_of):
    [mail] = judged(nadia, offer())
    as_nadia, listing = client_of(nadia), "/mail/?show=neither"
    [menu] = lxml.html.fromstring(as_nadia.get(listing).text).xpath("//li//details")
    assert menu.xpath(".//a/@href") == [mail.get_absolute_url()]
    opened = as_nadia.get(menu.get("hx-get"), {"next": listing}).text
    assert 'value="matters"' in opened
    assert "next=/mail/%3Fshow%3Dneither" in opened
    assert client_of(tom).get(menu.get("hx-get")).status_code == 404
