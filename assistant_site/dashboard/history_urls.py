from django.urls import path

from assistant_site.dashboard import history

urlpatterns = [
    path("", history.index, name="history"),
    path("<int:entry_id>/", history.detail, name="entry"),
    path("<int:entry_id>/undo/", history.undo, name="undo"),
    path("<int:entry_id>/redo/", history.redo, name="redo"),
    path("<int:entry_id>/erase/", history.erase, name="erase"),
    path("erase/<str:label>/<int:row_id>/", history.erase_row, name="erase_row"),
]
