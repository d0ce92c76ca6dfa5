from django.urls import path

from ratings.pages import help, quality

urlpatterns = [
    path("c/<slug:slug>/a/<slug:arena>/how/", help.how_ratings_work, name="arena-help"),
    path("c/<slug:slug>/a/<slug:arena>/how/what-if/", help.what_if_answer, name="arena-what-if"),
    path("c/<slug:slug>/a/<slug:arena>/how/charts/<slug:chart>/", help.chart_numbers, name="arena-chart"),
    path("c/<slug:slug>/a/<slug:arena>/quality/", quality.rating_quality, name="arena-quality"),
]
