"""The one way to ask a language model: one request, for JSON, bounded in size and time.

Building the question, checking the answer and trying again later are left to the caller.
"""

from assistant_site.core.addresses import Reach
from assistant_site.core.llm.client import ask, prompt_budget
from assistant_site.core.llm.failures import Cause, Failed
from assistant_site.core.llm.model import (
    Api,
    Destination,
    Model,
    destination,
    model_from_environment,
)

__all__ = [
    "Api",
    "Cause",
    "Destination",
    "Failed",
    "Model",
    "Reach",
    "ask",
    "destination",
    "model_from_environment",
    "prompt_budget",
]
