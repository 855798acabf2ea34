from django.urls import path

from tasks_app.views import browsing, lists, task

app_name = "tasks"
urlpatterns = [
    path("", browsing.index, name="index"),
    path("late/reschedule/", browsing.reschedule_late, name="reschedule_late"),
    path("selected/done/", browsing.finish_selected, name="finish_selected"),
    path("selected/drop/", browsing.drop_selected, name="drop_selected"),
    path("selected/move/", browsing.move_selected, name="move_selected"),
    path("selected/reschedule/", browsing.reschedule_selected, name="reschedule_selected"),
    path("<int:task_id>/", task.detail, name="detail"),
    path("<int:task_id>/edit/", task.edit, name="edit"),
    path("<int:task_id>/done/", task.finish, name="finish"),
    path("<int:task_id>/drop/", task.drop, name="drop"),
    path("<int:task_id>/confirm/", task.confirm, name="confirm"),
    path("<int:task_id>/reopen/", task.reopen, name="reopen"),
    path("<int:task_id>/detach/", task.detach, name="detach"),
    path("<int:task_id>/delete/", task.delete, name="delete"),
    path("<int:task_id>/reschedule/", task.reschedule, name="reschedule"),
    path("lists/", lists.index, name="lists"),
    path("lists/new/", lists.add, name="add_list"),
    path("lists/<int:list_id>/", lists.edit, name="edit_list"),
    path("lists/<int:list_id>/delete/", lists.delete, name="delete_list"),
]
