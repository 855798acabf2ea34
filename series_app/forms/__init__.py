from series_app.forms.answers import AnswerForm, GenerateAllForm
from series_app.forms.series import PreviewForm, SeriesForm

__all__ = ["AnswerForm", "GenerateAllForm", "PreviewForm", "SeriesForm"]
