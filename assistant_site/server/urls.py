from django.urls import path

from assistant_site.server import views

app_name = "server"
urlpatterns = [
    path("demo/<slug:token>/", views.enter_demo, name="demo"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("service-worker.js", views.service_worker, name="service_worker"),
]
