from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from assistant_site.accounts import first_account, token_pages, views
from assistant_site.accounts.forms import LoginForm
from assistant_site.core.models import User

login = LoginView.as_view(
    template_name="accounts/login.html",
    authentication_form=LoginForm,
    extra_context={"has_accounts": User.objects.exists},
)

urlpatterns = [
    path("setup/<slug:token>/", first_account.setup, name="setup"),
    path("login/", login, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("settings/", views.preferences, name="settings"),
    path("settings/password/", views.password, name="password"),
    path("settings/tokens/", token_pages.token_list, name="tokens"),
    path("settings/tokens/<int:token_id>/revoke/", token_pages.revoke, name="revoke_token"),
    path("settings/household/", views.household, name="household"),
    path(
        "settings/household/<int:member_id>/enable/",
        views.set_member_active,
        {"active": True},
        name="enable_member",
    ),
    path(
        "settings/household/<int:member_id>/disable/",
        views.set_member_active,
        {"active": False},
        name="disable_member",
    ),
    path(
        "settings/household/addresses/<int:address_id>/allow/",
        views.set_address_allowed,
        {"allowed": True},
        name="allow_address",
    ),
    path(
        "settings/household/addresses/<int:address_id>/withdraw/",
        views.set_address_allowed,
        {"allowed": False},
        name="withdraw_address",
    ),
    path(
        "settings/household/addresses/<int:address_id>/dismiss/",
        views.dismiss_address,
        name="dismiss_address",
    ),
]
