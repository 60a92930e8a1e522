"""The site's routes."""

from django.conf import settings
from django.urls import include, path
from django.views.static import serve
from rest_framework.routers import SimpleRouter
from rest_framework_simplejwt.views import TokenBlacklistView, TokenObtainPairView, TokenRefreshView

from shop.api import Items, Me, Orders

router = SimpleRouter()
router.register("items", Items, basename="item")
router.register("orders", Orders, basename="order")

urlpatterns = [
    path("api/token/", TokenObtainPairView.as_view()),
    path("api/token/refresh/", TokenRefreshView.as_view()),
    path("api/token/blacklist/", TokenBlacklistView.as_view()),
    path("api/me/", Me.as_view()),
    path("api/", include(router.urls)),
    path("media/<path:path>", serve, {"document_root": settings.MEDIA_ROOT}),
]
