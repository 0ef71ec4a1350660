from django.contrib import admin

from .models import Author, Book, Shelf


@admin.register(Author, Shelf)
class NamedAdmin(admin.ModelAdmin):
    search_fields = ["name"]
    ordering = ["name"]


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ["title", "author", "binding", "lent"]
    list_filter = ["binding", "lent"]
    search_fields = ["title"]
    autocomplete_fields = ["author"]
    filter_horizontal = ["shelves"]
