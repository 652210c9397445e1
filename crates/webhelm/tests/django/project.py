"""A stock Django admin with django-import-export, served on loopback from the working directory."""

import threading

import django
from django.conf import settings

USER, PASSWORD = "clerk", "correct horse & battery"


def start(port=0):
    """Fills a new database, serves the admin from a thread, and returns its address."""
    contrib = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        SECRET_KEY="for this test only",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF="claims.urls",
        STATIC_URL="/static/",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        INSTALLED_APPS=[f"django.contrib.{name}" for name in contrib] + ["import_export", "claims"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "claims.sqlite3"}},
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    )
    django.setup()

    from claims.models import Claim, Supplier
    from django.contrib.auth.models import User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.core.wsgi import get_wsgi_application

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser(USER, password=PASSWORD)
    Supplier.objects.bulk_create(Supplier(name=f"Foundry {n:03}") for n in range(200))
    # Enough to push the new record off the list's first page.
    Claim.objects.bulk_create(Claim(item=f"Pump {n:03}", site="cl", amount=n, due="2027-01-01") for n in range(150))

    server = ThreadedWSGIServer(("127.0.0.1", port), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/admin/"
