from django.urls import path

from assistant_site.notifications import views as digest
from assistant_site.server import views

app_name = "server"
urlpatterns = [
    path("setup/<slug:token>/", views.setup, name="setup"),
    path("demo/<slug:token>/", views.enter_demo, name="demo"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("settings/digest/", digest.settings, name="digest"),
    path("settings/digest/test/", digest.send_trial, name="digest_trial"),
    path("settings/digest/forget/", digest.forget_address, name="digest_forget"),
]
