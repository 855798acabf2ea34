"""Write and read the index of mail. The caller holds the transaction in which the mails change.

It has what is stored of a mail anyway, and the words of a text only for as long as that is kept.
"""

from collections.abc import Collection, Iterable, Mapping

from django.db import connection
from django.db.models import Model, Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.queries import in_batches
from mail_app.models import KeptText, Mail, SearchKey
from mail_app.search_keys import keys_of_heading, keys_of_text, sought_by

_MOST_LISTED = 200

# Building a model instance for each key would take most of an import's time.
_ADD_KEY = """
    INSERT INTO mail_app_searchkey (owner_id, "key", mail_id, is_of_text) VALUES (%s, %s, %s, %s)
"""


def index_headings(mails: Iterable[Mail]) -> None:
    """Index anew the sender, subject, file names, judgement, sums and references of saved mails."""
    _replace({(mail.owner_id, mail.pk): _heading_keys(mail) for mail in mails}, is_of_text=False)


def index_texts(owner_id: int, keys: Mapping[int, set[str]]) -> None:
    """Store the `keys_of_text` of one person's imported mails, given by their ids."""
    _replace({(owner_id, mail_id): own for mail_id, own in keys.items()}, is_of_text=True)


def index_rows(model: type[Model], ids: Collection[int]) -> None:
    """Index the mails or texts that were stored from an export. Other rows are passed over."""
    if model is Mail:
        index_headings(Mail.objects.filter(pk__in=ids))
    elif model is KeptText:
        texts = KeptText.objects.filter(pk__in=ids).select_related("mail")
        keys = {(each.mail.owner_id, each.pk): keys_of_text(each.text_with_pdfs) for each in texts}
        _replace(keys, is_of_text=True)


def forget_texts(user: User) -> None:
    SearchKey.objects.filter(owner=user, is_of_text=True).delete()


def matching(user: User, query: str, *, in_texts: bool = True) -> Q:
    """Return a filter for this person's mails that have every word of a query.

    Whoever may not read the texts must not search them, or prefixes would spell them out.
    """
    found = _ids_having(user, query, in_texts=in_texts)
    # Just after a large import, PostgreSQL may run a subquery again for each mail.
    ids = list(found[: _MOST_LISTED + 1])
    if len(ids) <= _MOST_LISTED:
        return Q(pk__in=ids)
    # With the owner named, SQLite reads from the newest until a page is full, and sorts nothing.
    return Q(owner=user, pk__in=found)


def count(user: User, query: str) -> int:
    """Count the mails that `matching` finds, from the index alone."""
    return _ids_having(user, query).count()


def _ids_having(user: User, query: str, *, in_texts: bool = True) -> QuerySet[SearchKey, int]:
    own = SearchKey.objects.filter(owner=user).values_list("mail", flat=True).distinct()
    if not in_texts:
        own = own.filter(is_of_text=False)
    having = [
        own.filter(key__gte=prefix.encode(), key__lt=prefix.encode() + b"\xff")  # Never in UTF-8.
        if prefix
        else own.filter(key__in=[key.encode() for key in sorted(keys)])
        for keys, prefix in sought_by(query)
    ]
    if not having:
        return own.none()
    return having[0].intersection(*having[1:]) if having[1:] else having[0]


def _heading_keys(mail: Mail) -> set[str]:
    titles = (request["title"] for request in mail.requests)
    lines = (mail.sender_name, mail.sender, mail.subject, mail.summary, mail.task_title)
    return keys_of_heading([*lines, *titles, *mail.attachments], mail.particulars)


def _replace(keys: Mapping[tuple[int, int], set[str]], *, is_of_text: bool) -> None:
    """Make these the keys of each mail. Judging changes few of them, so the others stay."""
    held: dict[tuple[int, int, bytes], int] = {}
    for ids in in_batches(mail_id for _owner_id, mail_id in keys):
        stored = SearchKey.objects.filter(mail__in=ids, is_of_text=is_of_text)
        for pk, owner_id, mail_id, key in stored.values_list("pk", "owner", "mail", "key"):
            held[owner_id, mail_id, bytes(key)] = pk
    rows = [
        (owner_id, key, mail_id, is_of_text)
        for (owner_id, mail_id), own in keys.items()
        for key in map(str.encode, own)
        if not held.pop((owner_id, mail_id, key), None)
    ]
    for outdated in in_batches(held.values()):
        SearchKey.objects.filter(pk__in=outdated).delete()
    with connection.cursor() as cursor:
        cursor.executemany(_ADD_KEY, sorted(rows))  # In the index's order, which is quicker.
