"""Tags and filters that every template has without loading them."""

from django import template
from django.contrib.staticfiles.storage import staticfiles_storage
from django.template import Context, RequestContext
from django.urls import NoReverseMatch, get_script_prefix, reverse
from django.utils.crypto import salted_hmac
from django.utils.html import format_html
from django.utils.safestring import SafeString

from assistant_site.core.models import User
from assistant_site.core.web import dates
from assistant_site.core.web.icons import icon
from assistant_site.core.web.markdown import Surroundings, render_markdown, ticking_at

_HUES = ("teal", "green", "blue", "violet", "amber", "pink", "red")

register = template.Library()

register.filter("day", dates.day_words)
register.filter("through", dates.range_words)
register.filter("moment", dates.moment_words)
register.filter("age", dates.age_words)
register.filter("markdown", render_markdown)
register.simple_tag(icon, name="icon")


@register.simple_tag
def tickable(text: str, app: str, row_id: int) -> SafeString:
    """Render a row's notes with checkboxes that post to the app's `Checklists.paths`."""
    return render_markdown(text, Surroundings(tick_url=ticking_at(app, row_id)))


@register.simple_tag
def initial(member: User) -> SafeString:
    """Render a member's first letter in a circle, whose colour is the same on every page."""
    return format_html(
        '<span class="initial {hue}" role="img" title="{name}" aria-label="{name}">{letter}</span>',
        hue=_HUES[member.pk % len(_HUES)],
        name=member,
        letter=str(member)[0].upper(),
    )


@register.simple_tag(takes_context=True)
def post_fields(context: Context) -> SafeString:
    """Render what every POST form carries: the CSRF token, the page to go back to, and `once`."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="next" value="{}">'
        '<input type="hidden" name="once" value="{}">',
        *(context.get(name, "") for name in ("csrf_token", "here", "once")),
    )


@register.simple_tag(takes_context=True)
def draft_owner(context: Context) -> str:
    """Return the name under which a browser keeps this person's drafts for this installation."""
    user = context["user"]
    person = f"{get_script_prefix()} {user.pk} {user.date_joined.timestamp():.0f}"
    return salted_hmac("drafts", person, algorithm="sha256").hexdigest()[:20]


@register.simple_tag
def static_release() -> str:
    """Return a name that changes with any collected script or style."""
    return str(staticfiles_storage.manifest_hash)  # type: ignore[attr-defined]


@register.simple_tag(takes_context=True)
def secret_fields(context: Context) -> str:
    """Return the names that the view keeps out of error reports, and so out of drafts; * is all."""
    names = getattr(context.get("request"), "sensitive_post_parameters", ())
    return "*" if names == "__ALL__" else " ".join(names)


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, url_name: str, label: str) -> SafeString:
    """Render a link in a row of tabs, marked as current on its own page."""
    try:
        url = reverse(url_name)
    except NoReverseMatch:
        return SafeString()
    current = SafeString(' aria-current="page"') if context.request.path == url else ""
    return format_html('<a href="{}"{}>{}</a>', url, current, label)
