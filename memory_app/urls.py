from django.urls import path

from memory_app.views import browsing, memory, options, proposals

app_name = "memory"
urlpatterns = [
    path("", browsing.index, name="index"),
    path("put-away/", browsing.put_away, name="put_away"),
    path("block/", browsing.block, name="block"),
    path("add/", memory.add, name="add"),
    path("<int:memory_id>/", memory.detail, name="detail"),
    path("<int:memory_id>/open/", memory.open_hit, name="open"),
    path("<int:memory_id>/copied/", memory.copied, name="copied"),
    path("<int:memory_id>/why/", memory.why, name="why"),
    path("<int:memory_id>/edit/", memory.edit, name="edit"),
    path("<int:memory_id>/supersede/", memory.supersede, name="supersede"),
    path("<int:memory_id>/replaces/<int:old_id>/", memory.replace, name="replace"),
    path("<int:memory_id>/promote/", memory.promote, name="promote"),
    path("<int:memory_id>/archive/", memory.archive, name="archive"),
    path("<int:memory_id>/restore/", memory.restore, name="restore"),
    path("<int:memory_id>/delete/", memory.delete, name="delete"),
    path("proposals/", proposals.index, name="proposals"),
    path("proposals/make/", proposals.consolidate, name="consolidate"),
    path("proposals/making/", proposals.consolidating, name="consolidating"),
    path("proposals/<int:proposal_id>/accept/", proposals.accept, name="accept"),
    path("proposals/<int:proposal_id>/edit/", proposals.edit, name="edit_proposal"),
    path("proposals/<int:proposal_id>/reject/", proposals.reject, name="reject"),
    path("options/", options.index, name="options"),
]
