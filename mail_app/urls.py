from django.urls import path

from mail_app import account_views, attachment_views, views

app_name = "mail"
urlpatterns = [
    path("", views.index, name="index"),
    path("handled/", views.handle_all, name="handle_all"),
    path("<int:mail_id>/", views.detail, name="detail"),
    path("<int:mail_id>/reason/", views.reason, name="reason"),
    path("<int:mail_id>/mark/", views.mark, name="mark"),
    path("<int:mail_id>/correct/", views.correct, name="correct"),
    path("<int:mail_id>/handled/", views.handle, name="handle"),
    path("<int:mail_id>/task/", views.make_task, name="make_task"),
    path("<int:mail_id>/tasks/", views.add_requests, name="add_requests"),
    path("<int:mail_id>/split/", views.split, name="split"),
    path("<int:mail_id>/keep/", attachment_views.keep_with_task, name="keep_with_task"),
    path(
        "<int:mail_id>/attachments/<int:position>/",
        attachment_views.open_attachment,
        name="attachment",
    ),
    path("<int:mail_id>/remember/", views.remember, name="remember"),
    path("<int:mail_id>/judge/", views.judge_again, name="judge_again"),
    path("offers/<int:offer_id>/take/", views.take_offer, name="take_offer"),
    path("offers/<int:offer_id>/decline/", views.decline_offer, name="decline_offer"),
    path("lessons/", views.lessons, name="lessons"),
    path("lessons/<int:lesson_id>/undo/", views.undo_lesson, name="undo_lesson"),
    path("lessons/<int:lesson_id>/apply/", views.apply_lesson, name="apply_lesson"),
    path("groups/", views.groups, name="groups"),
    path("groups/<int:group_id>/", views.edit_group, name="edit_group"),
    path("batches/", views.batches, name="batches"),
    path("accounts/", account_views.accounts, name="accounts"),
    path("accounts/new/", account_views.edit_account, name="add_account"),
    path("accounts/check/", views.check_accounts, name="check"),
    path("accounts/<int:account_id>/", account_views.edit_account, name="edit_account"),
    path("accounts/<int:account_id>/remove/", account_views.remove_account, name="remove_account"),
    path("accounts/<int:account_id>/model/", account_views.consent, name="consent"),
    path("accounts/<int:account_id>/question/", account_views.question, name="question"),
    path("accounts/<int:account_id>/sign-in/", account_views.sign_in, name="sign_in"),
    path(
        "accounts/<int:account_id>/signed-in/", account_views.finish_sign_in, name="finish_sign_in"
    ),
    path("accounts/signed-in/", account_views.signed_in, name="signed_in"),
    path("imported/model/", account_views.consent, name="consent"),
    path("imported/question/", account_views.question, name="question"),
    path("imported/wipe/", account_views.wipe_texts, name="wipe"),
]
