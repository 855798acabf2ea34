from django.urls import path

from assistant_site.today.views import dashboard, history

app_name = "today"
urlpatterns = [
    path("", dashboard.index, name="index"),
    path("history/", history.index, name="history"),
    path("history/<int:entry_id>/undo/", history.undo, name="undo"),
]
