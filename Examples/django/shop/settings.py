"""Settings for trying Strata on loopback. They are not fit for a public site."""

import os
import secrets
from datetime import timedelta
from pathlib import Path

DATA = Path(os.environ.get("SHOP_DATA", Path(__file__).parent.parent / "data"))
KEY_FILE = DATA / "secret-key"
if not KEY_FILE.exists():
    DATA.mkdir(parents=True, exist_ok=True)
    KEY_FILE.touch(mode=0o600)
    KEY_FILE.write_text(secrets.token_hex(32))

SECRET_KEY = KEY_FILE.read_text()
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "shop.urls"
MIDDLEWARE = [
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "oauth2_provider",
    "rest_framework_simplejwt.token_blacklist",
    "shop",
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "shop.sqlite",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = DATA / "media"
MEDIA_URL = "/media/"

PAGING = {
    "page": "rest_framework.pagination.PageNumberPagination",
    "offset": "rest_framework.pagination.LimitOffsetPagination",
    "cursor": "rest_framework.pagination.CursorPagination",
    "none": None,
}
SIGN_IN = os.environ.get("SHOP_AUTH", "jwt")
AUTHENTICATION = {
    "jwt": "rest_framework_simplejwt.authentication.JWTAuthentication",
    "oauth": "oauth2_provider.contrib.rest_framework.OAuth2Authentication",
}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [AUTHENTICATION[SIGN_IN]],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": PAGING[os.environ.get("SHOP_PAGING", "page")],
    "PAGE_SIZE": 100,
}
ROTATES = os.environ.get("SHOP_ROTATE", "yes") == "yes"
TOKEN_SECONDS = int(os.environ.get("SHOP_TOKEN_SECONDS", "300"))
SIMPLE_JWT = {
    "ACCESS_TOKEN_LIFETIME": timedelta(seconds=TOKEN_SECONDS),
    "ROTATE_REFRESH_TOKENS": ROTATES,
    "BLACKLIST_AFTER_ROTATION": ROTATES,
}

# For SHOP_AUTH=oauth: the device flow, and the pages on which a user approves it.
OAUTH2_PROVIDER = {
    "ACCESS_TOKEN_EXPIRE_SECONDS": TOKEN_SECONDS,
    "ROTATE_REFRESH_TOKEN": ROTATES,
    "OAUTH_DEVICE_VERIFICATION_URI": f"http://127.0.0.1:{os.environ.get('SHOP_PORT', '8000')}/o/device/",
    "DEVICE_FLOW_INTERVAL": 1,
}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
STATIC_URL = "/static/"
