"""Lets a task's page show memories, though tasks know nothing of them."""

from typing import Any

from django import template

from memory_app.queries import related

register = template.Library()


@register.inclusion_tag("memory/_related.html", takes_context=True)
def related_memories(context: template.RequestContext, text: str) -> dict[str, Any]:
    return {"hits": related(context["user"], text)}
