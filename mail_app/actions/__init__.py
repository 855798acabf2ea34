"""Every change that a person makes to their mail. Fetching and judging are not among them."""

from mail_app.actions.accounts import (
    check_soon,
    remove_account,
    save_account,
    set_consent,
    try_account,
    wipe_texts,
)
from mail_app.actions.corrections import (
    correct_mail,
    judge_again,
    judge_sender_again,
    merge_group,
    rename_group,
    undo_lesson,
)
from mail_app.actions.handling import (
    delete_mails,
    enter_mail,
    handle_all,
    handle_mail,
    make_task,
    remember_mail,
    split_mail,
)
from mail_app.actions.keeping import keep_with_task
from mail_app.actions.offers import decline_offer, take_offer
from mail_app.actions.requests import add_requests
from mail_app.actions.signing_in import begin_sign_in, finish_sign_in

__all__ = [
    "add_requests",
    "begin_sign_in",
    "check_soon",
    "correct_mail",
    "decline_offer",
    "delete_mails",
    "enter_mail",
    "finish_sign_in",
    "handle_all",
    "handle_mail",
    "judge_again",
    "judge_sender_again",
    "keep_with_task",
    "make_task",
    "merge_group",
    "remember_mail",
    "remove_account",
    "rename_group",
    "save_account",
    "set_consent",
    "split_mail",
    "take_offer",
    "try_account",
    "undo_lesson",
    "wipe_texts",
]
