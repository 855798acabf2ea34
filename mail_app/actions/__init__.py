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
    change_task,
    delete_mails,
    enter_mail,
    handle_all,
    handle_mail,
    keep_task,
    make_task,
    remember_mail,
    split_mail,
)

__all__ = [
    "change_task",
    "check_soon",
    "correct_mail",
    "delete_mails",
    "enter_mail",
    "handle_all",
    "handle_mail",
    "judge_again",
    "judge_sender_again",
    "keep_task",
    "make_task",
    "merge_group",
    "remember_mail",
    "remove_account",
    "rename_group",
    "save_account",
    "set_consent",
    "split_mail",
    "try_account",
    "undo_lesson",
    "wipe_texts",
]
