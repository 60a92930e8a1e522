"""Creates the demo account and its items, once."""

from decimal import Decimal

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand
from django.db import transaction
from oauth2_provider.models import Application

from shop.models import Category, Item


class Command(BaseCommand):
    help = "Creates the OAuth client strata, and the user demo with 1,000 items."

    @transaction.atomic
    def handle(self, *args: object, **options: object) -> None:
        Application.objects.get_or_create(
            client_id="strata",
            name="Strata",
            client_type=Application.CLIENT_PUBLIC,
            authorization_grant_type=Application.GRANT_DEVICE_CODE,
        )
        if User.objects.filter(username="demo").exists():
            return
        owner = User.objects.create_user("demo", password="demo-password", first_name="Demo", last_name="User")
        Item.objects.bulk_create(
            Item(
                owner=owner,
                name=f"Sample {number:04}",
                price=Decimal(number * 37 % 9000 + 100) / 100,
                category=Category.values[number % len(Category.values)],
                tags=["even" if number % 2 == 0 else "odd"],
            )
            for number in range(1, 1001)
        )
