"""The points behind "Why?".

The name of a list, with its owner's where it is someone else's.
"""

from functools import lru_cache
from itertools import accumulate

from django import template
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

from assistant_site.core.models import User
from tasks_app.models import Plan, TaskList
from tasks_app.ranking import Standing
from tasks_app.reasons import signal_words

register = template.Library()


@register.filter
@lru_cache(maxsize=512)  # Half of a row's cost, and made from its two arguments alone.
def points(standing: Standing, language: str) -> SafeString:
    signals = standing.signals
    starts = accumulate((signal.points for signal in signals), initial=0)
    shares = [
        {"signal": signal, "words": signal_words(signal, language), "start": start}
        for signal, start in zip(signals, starts, strict=False)
    ]
    with translation.override(language):
        return render_to_string("tasks/_why.html", {"shares": shares, "score": standing.score})


register.filter("label_for", TaskList.label_for)


@register.filter
def list_label(plan: Plan, viewer: User) -> str:
    return plan.list_label(viewer)
