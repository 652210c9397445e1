from django.contrib import admin

from .models import Claim

admin.site.register(
    Claim, list_display=["item", "site", "amount", "due", "urgent"], search_fields=["item"], ordering=["item"]
)
