"""Today: what needs me?"""

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from assistant_site.core.web import Request, render_page
from tasks_app import panel


@require_safe
def index(request: Request) -> HttpResponse:
    context = {"today": request.user.today(), **panel.context(request)}
    return render_page(request, "today/index.html", context)
