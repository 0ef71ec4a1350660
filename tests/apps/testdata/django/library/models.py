from django.db import models


class Author(models.Model):
    name = models.CharField(max_length=80)

    def __str__(self):
        return self.name


class Shelf(models.Model):
    name = models.CharField(max_length=80)

    def __str__(self):
        return self.name


class Book(models.Model):
    title = models.CharField(max_length=80)
    author = models.ForeignKey(Author, models.CASCADE)
    binding = models.CharField(max_length=1, choices=[("h", "Hardback"), ("p", "Paperback")], default="p")
    published = models.DateField(null=True, blank=True)
    lent = models.BooleanField(default=False)
    sample = models.FileField(blank=True)
    notes = models.TextField(blank=True)
    shelves = models.ManyToManyField(Shelf, blank=True)

    def __str__(self):
        return self.title
