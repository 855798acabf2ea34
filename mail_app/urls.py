from django.urls import path

from mail_app.views import accounts, browsing, mail, tasks, teaching

app_name = "mail"
urlpatterns = [
    path("", browsing.index, name="index"),
    path("handled/", browsing.handle_all, name="handle_all"),
    path("<int:mail_id>/", mail.detail, name="detail"),
    path("<int:mail_id>/mark/", mail.mark, name="mark"),
    path("<int:mail_id>/correct/", mail.correct, name="correct"),
    path("<int:mail_id>/handled/", mail.handle, name="handle"),
    path("<int:mail_id>/task/", mail.make_task, name="make_task"),
    path("<int:mail_id>/split/", tasks.split, name="split"),
    path("<int:mail_id>/change-task/", tasks.change, name="change_task"),
    path("<int:mail_id>/keep-task/", tasks.keep, name="keep_task"),
    path("<int:mail_id>/remember/", mail.remember, name="remember"),
    path("<int:mail_id>/judge/", mail.judge_again, name="judge_again"),
    path("lessons/", teaching.lessons, name="lessons"),
    path("lessons/<int:lesson_id>/undo/", teaching.undo_lesson, name="undo_lesson"),
    path("lessons/<int:lesson_id>/apply/", teaching.apply_lesson, name="apply_lesson"),
    path("groups/", teaching.groups, name="groups"),
    path("groups/<int:group_id>/", teaching.edit_group, name="edit_group"),
    path("batches/", teaching.batches, name="batches"),
    path("accounts/", accounts.index, name="accounts"),
    path("accounts/new/", accounts.edit, name="add_account"),
    path("accounts/check/", accounts.check, name="check"),
    path("accounts/<int:account_id>/", accounts.edit, name="edit_account"),
    path("accounts/<int:account_id>/remove/", accounts.remove, name="remove_account"),
    path("accounts/<int:account_id>/model/", accounts.consent, name="consent"),
    path("accounts/<int:account_id>/question/", accounts.question, name="question"),
    path("imported/model/", accounts.consent, name="consent"),
    path("imported/question/", accounts.question, name="question"),
    path("imported/wipe/", accounts.wipe, name="wipe"),
]
