from django.urls import path

from assistant_site.notifications import views

app_name = "notifications"
urlpatterns = [
    path("settings/digest/", views.digest_settings, name="digest"),
    path("settings/digest/test/", views.send_trial, name="digest_trial"),
    path("settings/digest/forget/", views.forget_address, name="digest_forget"),
]
