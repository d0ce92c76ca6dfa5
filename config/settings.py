"""Every setting, read from the environment. docs/operations.md describes the variables."""

import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config import api_settings, logs
from config import environment as env
from config.environment import variable

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = env.data_folder(BASE_DIR)
DEBUG = False
SECRET_KEY = variable("LEAGUEHALL_SECRET_KEY", env.long_key, "at least 50 random characters", "")
SECRET_KEY = SECRET_KEY or env.generated_key(DATA_DIR)

# Address and HTTPS

PUBLIC_URL = variable("LEAGUEHALL_URL", env.origin, "an address with no path, such as https://club.example.org", "")
_public = urlsplit(PUBLIC_URL)
_https = _public.scheme == "https"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += variable("LEAGUEHALL_HOSTS", env.list_of(env.host), "host names, separated by commas", [])
ALLOWED_HOSTS += [_public.netloc.removesuffix(f":{_public.port}")] if PUBLIC_URL else []
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
PROXIES = variable("LEAGUEHALL_PROXIES", env.count, "the number of proxies in front of the site", int(_https))
if _https and not PROXIES:
    raise ImproperlyConfigured("LEAGUEHALL_PROXIES must be at least 1 with an https address: a proxy provides HTTPS.")
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
# Off without an https address, or no phone could log in over the club's Wi-Fi.
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _https
SECURE_SSL_HOST = _public.netloc or None
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https else 0
# Sub-domains and the browsers' preload list are for the domain's owner to decide, in the proxy.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Browsers refuse this header over plain HTTP, with an error in the console.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _https else None
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
CORS_ALLOWED_ORIGINS: list[str] = variable(
    "LEAGUEHALL_CORS_ORIGINS", env.list_of(env.origin), "addresses such as https://app.example.org, with commas", []
)
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = api_settings.CORS_ALLOW_HEADERS
CORS_EXPOSE_HEADERS = api_settings.CORS_EXPOSE_HEADERS
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024  # of any request's body, but for an upload's files
DATA_UPLOAD_MAX_NUMBER_FIELDS = 7000  # a match of 1,000 seats

# Apps, pages and API

INSTALLED_APPS = [
    "communities",
    "arenas",
    "ratings",
    "config",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "config.middleware.DeploymentMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "config.middleware.BodyLimitMiddleware",
    "config.middleware.DatabaseMiddleware",
    "config.middleware.ApiShortcutMiddleware",  # what follows is for pages alone
    "csp.middleware.CSPMiddleware",
    "config.submissions.SubmitOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
REST_FRAMEWORK = api_settings.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api_settings.SPECTACULAR_SETTINGS

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ru", "Русский")]
LOCALE_PATHS = [BASE_DIR / "config" / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
# `up` gathers and compresses the files, and names the folder here. Otherwise they are served from where they lie.
STATIC_ROOT = variable("LEAGUEHALL_STATIC", str, "a folder", None)
WHITENOISE_USE_FINDERS = not STATIC_ROOT
WHITENOISE_MAX_AGE = 0  # for plain names; those with a hash are cached for ever
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {
        "BACKEND": "config.serving.static.Storage"
        if STATIC_ROOT
        else "django.contrib.staticfiles.storage.StaticFilesStorage"
    },
}

# Accounts and mail

AUTH_USER_MODEL = "communities.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SIGNUP_OPEN = variable("LEAGUEHALL_OPEN_SIGNUP", env.switch, "true or false", False)
SESSION_COOKIE_AGE = 180 * 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_ADAPTER = "communities.pages.adapter.AccountAdapter"
ACCOUNT_FORMS = {"signup": "communities.pages.adapter.SignupForm"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Leaguehall] "
# A hall of 200 shares one address, so guessing is limited by account.
ACCOUNT_RATE_LIMITS = {
    "signup": "600/10m/ip",
    "login": "1000/10m/ip",
    "login_failed": "600/10m/ip,10/5m/key",
    "reset_password": "200/10m/ip,5/10m/key",
    "reset_password_from_key": "600/10m/ip",
}

_smtp: dict[str, Any] = variable("LEAGUEHALL_SMTP_URL", env.smtp_url, "like smtp+tls://user:password@host:587", {})
MAIL_ENABLED = bool(_smtp)
if MAIL_ENABLED and not PUBLIC_URL:
    raise ImproperlyConfigured("LEAGUEHALL_URL must be set with LEAGUEHALL_SMTP_URL, for the links in mail.")
# Not the console: mail holds one-time links.
EMAIL_BACKEND = "config.mail.JobBackend" if MAIL_ENABLED else "django.core.mail.backends.dummy.EmailBackend"
EMAIL_HOST, EMAIL_PORT = _smtp.get("EMAIL_HOST"), _smtp.get("EMAIL_PORT")
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp.get("EMAIL_HOST_USER"), _smtp.get("EMAIL_HOST_PASSWORD")
EMAIL_USE_TLS, EMAIL_USE_SSL = _smtp.get("EMAIL_USE_TLS", False), _smtp.get("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = variable(
    "LEAGUEHALL_MAIL_FROM", env.address, "a mail address", f"leaguehall@{_public.hostname or 'localhost'}"
)

# Database, caches and background work

_sqlite: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "leaguehall.sqlite3")}
_database = variable("DATABASE_URL", env.database_url, "like postgres://user:password@host:5432/name", _sqlite)
if _database["ENGINE"] == _sqlite["ENGINE"]:
    _database["ENGINE"] = "config.sqlite3"
    _database["OPTIONS"] = {
        # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 300,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000",
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = variable("REDIS_URL", env.redis_url, "like redis://host:6379/0", "")
_redis: dict[str, Any] = {
    "BACKEND": "config.caches.ForgivingRedisCache",
    "LOCATION": REDIS_URL,
    "KEY_PREFIX": "leaguehall",
    "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
}
_many = {"MAX_ENTRIES": 10_000}
_files = {"BACKEND": "config.caches.SharedFileCache", "LOCATION": DATA_DIR / "cache", "OPTIONS": _many}
_memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": _many}
CACHES: dict[str, dict[str, Any]] = {
    # Counts wrong passwords, which all processes must do together.
    "default": _redis | {"STAND_IN": _files} if REDIS_URL else _files,
    # Counts API requests, for which a file would be too slow.
    "throttle": _redis | {"STAND_IN": _memory} if REDIS_URL else _memory,
    # Keyed by a community's revision, so each process can keep its own copy and never be stale.
    "boards": {
        "BACKEND": "config.caches.BoundedMemoryCache",
        "LOCATION": "boards",
        "OPTIONS": {"MAX_ENTRIES": 1000, "MAX_BYTES": 16_000_000},
    },
}

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 2, "socket_timeout": 5} if REDIS_URL else {"polling_interval": 0.05}
)
if REDIS_URL.startswith("rediss://"):
    # As the cache's client does by itself. Celery's would accept any certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = "leaguehall"
CELERY_TASK_IGNORE_RESULT = True
CELERY_IMPORTS = ["arenas.importing.tasks"]
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # only those acknowledged late, and none is
CELERY_WORKER_PREFETCH_MULTIPLIER = 100  # a small allowance stalls the in-memory broker for seconds at a time
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file: each task finds for itself what is due
_periodic = {
    "ratings.tasks.sweep": 5,
    "ratings.tasks.review_top_leagues": variable("LEAGUEHALL_REVIEW_SECONDS", env.seconds, "a number above 0", 60.0),
    "arenas.tasks.open_next_seasons": 60,
    "ratings.tasks.refresh_statistics": 60,
    "config.tasks.back_up_daily": 300,
    "ratings.tasks.forget_old_work": 3600,
    "config.tasks.forget_old_sessions": 3600,
    "arenas.importing.tasks.forget_old_uploads": 3600,
}
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 10)}}
    for task, seconds in _periodic.items()
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": logs.DiscreetFormatter, "fmt": logs.LOG_FORMAT}},
    "handlers": {"stdout": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "discreet"}},
    "root": {"handlers": ["stdout"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
