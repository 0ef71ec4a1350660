from django.contrib import admin
from django.core.files.storage import default_storage
from django.http import FileResponse, JsonResponse
from django.urls import path

from .models import Book


def media(request, name):
    return FileResponse(default_storage.open(name), as_attachment=True)


def stored(request):
    """Lets the test see what the database holds."""
    books = Book.objects.filter(title__contains=request.GET["title"])
    return JsonResponse(list(books.values("title", "author__name", "binding", "published", "lent", "sample", "notes", "shelves__name")), safe=False)


urlpatterns = [path("admin/", admin.site.urls), path("media/<name>", media), path("stored", stored)]
