from django.urls import path

from ratings.api.quality import Quality
from ratings.api.what_if import WhatIf

urlpatterns = [
    path("arenas/<slug:arena>/quality/", Quality.as_view()),
    path("arenas/<slug:arena>/what-if/", WhatIf.as_view()),
]
