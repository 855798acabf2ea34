from django.urls import path

from assistant_site.transfer import views

app_name = "transfer"
urlpatterns = [
    path("import/", views.import_page, name="import"),
    path("import/<int:upload_id>/", views.upload_page, name="upload"),
    path("import/<int:upload_id>/confirm/", views.confirm, name="confirm"),
    path("import/<int:upload_id>/cancel/", views.cancel, name="cancel"),
    path("export/", views.export_page, name="export"),
    path("export/<slug:form_name>/", views.download, name="download"),
]
