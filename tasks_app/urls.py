from django.urls import path

from assistant_site.core.files.views import file_paths
from assistant_site.core.ticking import Checklists
from tasks_app import list_views, views
from tasks_app.files import task_files
from tasks_app.queries import visible_tasks

app_name = "tasks"
urlpatterns = [
    path("", views.index, name="index"),
    path("late/reschedule/", views.reschedule_late, name="reschedule_late"),
    path("selected/keep/", views.keep_selected, name="keep_selected"),
    path("selected/done/", views.finish_selected, name="finish_selected"),
    path("selected/drop/", views.drop_selected, name="drop_selected"),
    path("selected/move/", views.move_selected, name="move_selected"),
    path("selected/reschedule/", views.reschedule_selected, name="reschedule_selected"),
    path("<int:task_id>/", views.detail, name="detail"),
    path("<int:task_id>/edit/", views.edit, name="edit"),
    path("<int:task_id>/done/", views.finish, name="finish"),
    path("<int:task_id>/drop/", views.drop, name="drop"),
    path("<int:task_id>/confirm/", views.confirm, name="confirm"),
    path("<int:task_id>/reopen/", views.reopen, name="reopen"),
    path("<int:task_id>/detach/", views.detach, name="detach"),
    path("<int:task_id>/delete/", views.delete, name="delete"),
    path("<int:task_id>/reschedule/", views.reschedule, name="reschedule"),
    path("list/<int:list_id>/", list_views.one_list, name="list"),
    *file_paths(task_files),
    *Checklists(visible_tasks, "notes").paths(),
    path("lists/", list_views.lists, name="lists"),
    path("lists/new/", list_views.add_list, name="add_list"),
    path("lists/<int:list_id>/", list_views.edit_list, name="edit_list"),
    path("lists/<int:list_id>/delete/", list_views.delete_list, name="delete_list"),
]
