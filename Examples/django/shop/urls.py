"""The site's routes."""

from django.conf import settings
from django.contrib.auth.views import LoginView
from django.urls import URLPattern, URLResolver, include, path
from django.views.static import serve
from rest_framework.routers import SimpleRouter
from rest_framework_simplejwt.views import TokenBlacklistView, TokenObtainPairView, TokenRefreshView

from shop.api import Items, Me, Orders

router = SimpleRouter()
router.register("items", Items, basename="item")
router.register("orders", Orders, basename="order")

SIGN_IN: dict[str, list[URLPattern | URLResolver]] = {
    "jwt": [
        path("api/token/", TokenObtainPairView.as_view()),
        path("api/token/refresh/", TokenRefreshView.as_view()),
        path("api/token/blacklist/", TokenBlacklistView.as_view()),
    ],
    "oauth": [
        path("o/", include("oauth2_provider.urls")),
        path("accounts/login/", LoginView.as_view()),
    ],
}

urlpatterns = [
    *SIGN_IN[settings.SIGN_IN],
    path("api/me/", Me.as_view()),
    path("api/", include(router.urls)),
    path("media/<path:path>", serve, {"document_root": settings.MEDIA_ROOT}),
]
