"""Fills a fresh library, prints its port, and serves its admin on loopback."""
import os
import sys

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "site_settings"
django.setup()

from django.contrib.auth.models import User
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from library.models import Author, Book, Shelf

call_command("migrate", run_syncdb=True, verbosity=0)
User.objects.create_superuser("librarian", password=os.environ["LIBRARY_PASSWORD"])
Author.objects.bulk_create(Author(name=f"Author {n}") for n in range(1, 61))
Shelf.objects.bulk_create(Shelf(name=name) for name in ("Attic", "Hall", "Study"))
Book.objects.bulk_create(Book(title=f"Volume {n}", author_id=n % 60 + 1) for n in range(1, 151))

server = ThreadedWSGIServer(("127.0.0.1", int(sys.argv[1])), WSGIRequestHandler)
server.set_app(StaticFilesHandler(get_wsgi_application()))
print(server.server_port, flush=True)
server.serve_forever()
