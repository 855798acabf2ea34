"""Which series may lose a missed date, as the bins may, and which are owed each one, as rent is."""

import re

from series_app.rrule import Frequency, Rule

_MOST_DAYS_APART = 14
_DAYS = {Frequency.DAILY: 1, Frequency.WEEKLY: 7, Frequency.MONTHLY: 30, Frequency.YEARLY: 365}
# Money and medicine, in English and Russian. A wrong match only makes a series ask once more.
_ALWAYS_OWED = re.compile(
    r"[$£€₽]|\b(rent|(re)?pay|bills?\b|invoice|tax(es)?\b|fees?\b|renew|insur|mortgage|loan|wage"
    r"|salary|allowance|money|transfer|subscri|instal?lments?\b|premium|pills?\b|medic|meds\b"
    r"|tablet|inject|insulin|prescri|аренд|квартплат|(о|за|вы|у|зар)?плат|сч[её]т(а|ов)?\b|налог"
    r"|продл|страхов|ипотек|кредит|взнос|деньг|перевест|таблет|лекарств|укол)",
    re.IGNORECASE,
)


def can_lapse(rule: Rule, words: str, *, is_important: bool) -> bool:
    """Return True if doing it once makes up for the dates missed. `words` say what it is."""
    is_frequent = _DAYS[rule.frequency] * rule.interval <= _MOST_DAYS_APART
    return is_frequent and not is_important and not _ALWAYS_OWED.search(words)
