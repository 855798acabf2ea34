"""What the most hostile rules cost a request: `python -m tests.benchmarks.series_rules`.

Each rule is asked, with a cold cache, everything that a page asks: is it valid, its
next five dates, how many were missed, where it ends, and the coming six weeks. Times are CPU
seconds. Exits with an error if any rule passes the limit.
"""

import random
import sys
import time
from datetime import date, datetime, timedelta
from itertools import islice

from dateutil import rrule

from assistant_site.core.text.date_words import FIRST_DAY
from series_app import rrule as rules
from series_app.rrule import expansion

LIMIT_SECONDS = 0.2
TODAY = date(2026, 12, 25)
RANDOM_RULES = 1000
EVERY_DAY = "BYDAY=MO,TU,WE,TH,FR,SA,SU"
FEBRUARY_30 = "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"
NAMED = [
    "FREQ=DAILY",
    FEBRUARY_30,
    "FREQ=DAILY;INTERVAL=1000;COUNT=1000",
    "FREQ=DAILY;INTERVAL=7;BYDAY=TU,WE,TH,FR,SA,SU;UNTIL=22001231",
    f"FREQ=WEEKLY;{EVERY_DAY};BYSETPOS=8;UNTIL=22001231",
    f"FREQ=WEEKLY;{EVERY_DAY};BYSETPOS=1,2,3,4,5,6,7",
    "FREQ=WEEKLY;BYMONTH=2;BYDAY=MO;BYSETPOS=1;COUNT=1000",
    f"FREQ=MONTHLY;{EVERY_DAY};BYSETPOS=32;UNTIL=22001231",
    f"FREQ=MONTHLY;{EVERY_DAY};BYSETPOS=31;COUNT=1000",
    f"FREQ=YEARLY;{EVERY_DAY};BYSETPOS=366;COUNT=1000",
]


def one_request(text, start):
    try:
        rule = rules.validate(text, start)
    except rules.RuleError:
        return
    list(islice(rules.dates(rule, TODAY), 5))
    rules.count_dates(rule, start, TODAY)
    rules.final_date(rule)
    list(rules.dates(rule, TODAY, TODAY + timedelta(weeks=6)))


def seconds(work, *arguments):
    for cached in (expansion._offsets, rules.first_date, rules.final_date):
        cached.cache_clear()
    before = time.process_time()
    work(*arguments)
    return time.process_time() - before


def random_rule(dice):
    def some(values):
        return ",".join(map(str, dice.sample(list(values), dice.randint(1, 7))))

    optional = [
        f"INTERVAL={dice.choice([2, 7, 12, 400, 1000])}",
        f"BYMONTH={some(range(1, 13))}",
        f"BYMONTHDAY={some([-31, -1, *range(20, 32)])}",
        f"BYDAY={some(['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU', '5MO', '-5FR'])}",
        f"BYSETPOS={some([-366, -1, *range(1, 40)])}",
        dice.choice(["COUNT=1000", "UNTIL=22001231"]),
    ]
    parts = [part for part in optional if dice.random() < 0.4]
    return ";".join([f"FREQ={dice.choice(list(rules.Frequency))}", *parts])


def main():
    dice = random.Random(1)
    named = {text: seconds(one_request, text, FIRST_DAY) for text in NAMED}
    drawn = [random_rule(dice) for _ in range(RANDOM_RULES)]
    worst = max((seconds(one_request, text, FIRST_DAY), text) for text in drawn)
    for text, cost in named.items():
        print(f"{cost:6.3f} s  {text}")
    print(f"{worst[0]:6.3f} s  the worst of {RANDOM_RULES} random rules: {worst[1]}")
    alone = seconds(list, rrule.rrulestr(FEBRUARY_30, dtstart=datetime.fromisoformat("1900-01-01")))
    print(f"dateutil alone takes {alone / named[FEBRUARY_30]:.0f} times as long on 30 February")
    if max(worst[0], *named.values()) > LIMIT_SECONDS:
        sys.exit(f"A rule costs more than {LIMIT_SECONDS} s.")


if __name__ == "__main__":
    main()
