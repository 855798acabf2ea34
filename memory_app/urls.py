from django.urls import path, register_converter

from assistant_site.core.files.views import file_paths
from assistant_site.core.ticking import Checklists
from memory_app import sharing_views, views
from memory_app.dated import views as date_views
from memory_app.files import memory_files
from memory_app.selection import visible_memories

register_converter(date_views.DayConverter, "day")

app_name = "memory"
urlpatterns = [
    path("", views.index, name="index"),
    path("put-away/", views.put_away, name="put_away"),
    path("block/", views.block, name="block"),
    path("add/", views.add, name="add"),
    path("write/", views.write, name="write"),
    path("<int:memory_id>/", views.detail, name="detail"),
    path("<int:memory_id>/open/", views.open_hit, name="open"),
    path("<int:memory_id>/copied/", views.copied, name="copied"),
    path("<int:memory_id>/why/", views.why, name="why"),
    path("<int:memory_id>/edit/", views.edit, name="edit"),
    path("<int:memory_id>/supersede/", views.supersede, name="supersede"),
    path("<int:memory_id>/replaces/<int:old_id>/", views.replace, name="replace"),
    path("<int:memory_id>/promote/", views.promote, name="promote"),
    path("<int:memory_id>/archive/", views.archive, name="archive"),
    path("<int:memory_id>/restore/", views.restore, name="restore"),
    path("<int:memory_id>/delete/", views.delete, name="delete"),
    path("<int:memory_id>/share/", sharing_views.choose_list, name="choose_list"),
    path("<int:memory_id>/share/<int:list_id>/", sharing_views.share, name="share"),
    path("<int:memory_id>/unshare/", sharing_views.unshare, name="unshare"),
    path("<int:memory_id>/dates/<day:day>/task/", date_views.make_task, name="make_task"),
    path("<int:memory_id>/dates/<day:day>/decline/", date_views.decline, name="decline_date"),
    *file_paths(memory_files),
    *Checklists(visible_memories, "text", shown="body").paths(),
    path("proposals/", views.proposals, name="proposals"),
    path("proposals/make/", views.consolidate, name="consolidate"),
    path("proposals/making/", views.consolidating, name="consolidating"),
    path("proposals/<int:proposal_id>/accept/", views.accept, name="accept"),
    path("proposals/<int:proposal_id>/edit/", views.edit_proposal, name="edit_proposal"),
    path("proposals/<int:proposal_id>/reject/", views.reject, name="reject"),
    path("options/", views.options, name="options"),
]
