from django.urls import path

from assistant_site.today.views import history

urlpatterns = [
    path("", history.index, name="history"),
    path("<int:entry_id>/undo/", history.undo, name="undo"),
]
