"""The two things that memory does only when asked: use a language model, and search by meaning."""

from django.conf import settings
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from assistant_site.core import llm
from assistant_site.core.web import Request, posted, render_page, respond
from memory_app import actions, queries
from memory_app.forms import OptionsForm
from memory_app.meaning import model


@require_http_methods(["GET", "POST"])
def index(request: Request) -> HttpResponse:
    user, form = request.user, OptionsForm(posted(request))
    if form.is_valid():
        outcome = actions.set_options(user=user, **form.cleaned_data)
        return respond(request, outcome, reverse("memory:options"))
    options = queries.options_of(user)
    context = {
        "options": options,
        "destination": settings.LANGUAGE_MODEL and llm.destination(settings.LANGUAGE_MODEL),
        "can_embed": model.is_installed(),
        "embedding_model": settings.EMBEDDING_MODEL,
        "unembedded": queries.unembedded_memories(user).count() if options.by_meaning else 0,
    }
    return render_page(request, "memory/options.html", context)
