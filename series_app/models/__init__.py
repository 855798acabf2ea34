from series_app.models.absence import Absence, Arrangement
from series_app.models.series import (
    ENTRY_COLUMNS,
    MOST_LEAD_DAYS,
    STATES,
    Occurrence,
    OccurrenceStatus,
    Series,
    Taker,
    ledger_of,
    validate_days,
)

__all__ = [
    "ENTRY_COLUMNS",
    "MOST_LEAD_DAYS",
    "STATES",
    "Absence",
    "Arrangement",
    "Occurrence",
    "OccurrenceStatus",
    "Series",
    "Taker",
    "ledger_of",
    "validate_days",
]
