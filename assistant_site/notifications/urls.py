from django.urls import path

from assistant_site.notifications import views

app_name = "notifications"
urlpatterns = [
    path("settings/reminders/", views.reminder_settings, name="reminders"),
    path("settings/reminders/address/", views.add_address, name="add_address"),
    path("settings/reminders/browser/", views.add_browser, name="add_browser"),
    path("settings/reminders/browser/key/", views.push_key, name="push_key"),
    path("settings/reminders/<int:channel_id>/test/", views.try_channel, name="try_channel"),
    path("settings/reminders/<int:channel_id>/remove/", views.remove_channel, name="remove"),
    path("settings/digest/", views.digest_settings, name="digest"),
    path("settings/digest/test/", views.try_digest, name="digest_trial"),
    path("reminders/<str:token>/", views.press, name="press"),
]
