"""Django's settings, made from the environment variables that docs/settings.md lists."""

import os
from datetime import timedelta
from pathlib import Path

import django_stubs_ext

from assistant_site.server import data_folder, environment

django_stubs_ext.monkeypatch()  # Lets annotations such as ModelAdmin[Task] run.

_env = environment.read(os.environ)

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = _env.data_dir
SECRET_KEY = data_folder.prepare(DATA_DIR)
BACKUP_DIR = _env.backup_dir
BACKUPS_KEPT = _env.backups_kept
BRIDGE_HOST = _env.bridge_host
MICROSOFT_LOGIN_URL = _env.microsoft_login_url
LANGUAGE_MODEL = _env.language_model
EMBEDDING_MODEL = _env.embedding_model
RERANKING_MODEL = "" if _env.reranking_model == "none" else _env.reranking_model
DEBUG = _env.debug
DEMO = _env.demo

INSTALLED_APPS = [
    "assistant_site.server",
    "assistant_site.accounts",
    "assistant_site.notifications",
    "assistant_site.api",
    "assistant_site.transfer",
    "assistant_site.dashboard",
    "assistant_site.capture",
    "mail_app",
    "series_app",
    "memory_app",
    "tasks_app",
    "assistant_site.core",
    "assistant_site.core.admin_site.ForenoonAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
]

MIDDLEWARE = [
    "csp.middleware.CSPMiddleware",
    "assistant_site.server.middleware.HostMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "assistant_site.server.full_disk.FullDiskSessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "assistant_site.accounts.proxy_login.ProxyLoginMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "assistant_site.core.middleware.PersonMiddleware",
    "assistant_site.core.middleware.ActionMiddleware",
    "assistant_site.dashboard.resending.ResendingMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "assistant_site.urls"
WSGI_APPLICATION = "assistant_site.wsgi.application"

# Inside the package once installed, at the top level in a checkout.
_templates = PACKAGE_DIR / "templates"
if not _templates.is_dir():
    _templates = PACKAGE_DIR.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "assistant_site.core.web.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "assistant_site.core.web.responses.page_context",
            ],
        },
    }
]
FORM_RENDERER = "assistant_site.core.web.forms.Renderer"

DATABASES = {"default": _env.database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ru", "Русский")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

# The site's address

PUBLIC_URL = _env.url
TRUSTED_PROXIES = _env.proxies
USER_HEADER = _env.user_header
_prefix = PUBLIC_URL.prefix if PUBLIC_URL else ""
_https = PUBLIC_URL is not None and PUBLIC_URL.scheme == "https"

# Django's list cannot say "any address on the home network", so HostMiddleware checks the Host
# in its place, and lets in only such addresses and NAMED_HOSTS.
ALLOWED_HOSTS = ["*"]
NAMED_HOSTS = [*_env.hosts, PUBLIC_URL.name] if PUBLIC_URL else _env.hosts
FORCE_SCRIPT_NAME = _prefix or None

CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.origin] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "assistant_site.server.error_pages.csrf_failure"
CSRF_COOKIE_PATH = SESSION_COOKIE_PATH = _prefix or "/"
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = _https
SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60 if _https else 0
SILENCED_SYSTEM_CHECKS = [
    "security.W005",  # HSTS for subdomains, and
    "security.W021",  # HSTS preloading, would bind sites that are not Forenoon's.
    "security.W008",  # The proxy ends TLS, so redirecting to https is its job.
]
if not _https:
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # Over plain http, browsers only complain of it.

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
    }
}

# Logging in

AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "today:index"
LOGOUT_REDIRECT_URL = "login"
MESSAGE_STORAGE = "assistant_site.core.web.messages.StorageBySending"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60
# Cookies ignore ports, and a home server may run other Django sites.
SESSION_COOKIE_NAME = "forenoon_demo" if DEMO else "forenoon_session"

# A name and an address together: a whole household may share one address behind a proxy.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "assistant_site.accounts.logins.throttled_name"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

# Static files

STATIC_URL = f"{_prefix}/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "assistant_site.server.static_files.Storage"},
}
WHITENOISE_USE_FINDERS = True

# People's files have no public address. A view checks who asks, and then sends one.

MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "arriving"  # `serve` clears what a crash left there.
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

# Logs go to standard error, for systemd or Docker to keep.

_formatter = "logging.Formatter" if DEBUG else "assistant_site.server.logs.DiscreetFormatter"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": _formatter,
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.server": {"handlers": [], "level": "INFO", "propagate": True},
        "axes": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        # These quote addresses with their passwords, and what the other side answered.
        "apprise": {"level": "CRITICAL"},
        "imapclient": {"level": "CRITICAL"},
        "urllib3": {"level": "CRITICAL"},
    },
}
