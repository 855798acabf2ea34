"""Filters that name a list for a viewer: "Home", or "Home (tom)" if it is someone else's."""

from django import template

from tasks_app.models import Plan, TaskList

register = template.Library()
register.filter("label_for", TaskList.label_for)
register.filter("list_label", Plan.list_label)
