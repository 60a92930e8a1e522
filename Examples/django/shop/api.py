"""Serializers and views, as Django REST Framework's generic classes give them."""

from typing import cast

from django.contrib.auth.models import User
from django.db.models import QuerySet, RestrictedError
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework import exceptions, filters, generics, serializers, status, viewsets

from shop.etags import ETags
from shop.models import Item, Order


class UserSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ("id", "username", "email", "first_name", "last_name", "date_joined")
        read_only_fields = ("username", "date_joined")


class ItemSerializer(serializers.ModelSerializer[Item]):
    tags = serializers.ListField(child=serializers.CharField(max_length=50), max_length=20, required=False)

    class Meta:
        model = Item
        exclude = ("owner",)


class OrderSerializer(serializers.ModelSerializer[Order]):
    class Meta:
        model = Order
        exclude = ("owner",)

    def validate_item(self, item: Item) -> Item:
        if item.owner != self.context["request"].user:
            raise serializers.ValidationError("There is no such item.")
        return item


class InUse(exceptions.APIException):
    status_code = status.HTTP_409_CONFLICT
    default_detail = "Some orders refer to it."


class Me(generics.RetrieveUpdateAPIView[User]):
    serializer_class = UserSerializer

    def get_object(self) -> User:
        return cast(User, self.request.user)


class Items(ETags, viewsets.ModelViewSet[Item]):
    serializer_class = ItemSerializer
    filter_backends = (
        DjangoFilterBackend,
        filters.SearchFilter,
        filters.OrderingFilter,
    )
    filterset_fields = ("category",)
    search_fields = ("name", "description")
    ordering = ("id",)

    def get_queryset(self) -> QuerySet[Item]:
        return Item.objects.filter(owner=cast(User, self.request.user))

    def perform_create(self, serializer: serializers.BaseSerializer[Item]) -> None:
        serializer.save(owner=self.request.user)

    def perform_destroy(self, instance: Item) -> None:
        try:
            instance.delete()
        except RestrictedError as error:
            raise InUse from error


class Orders(ETags, viewsets.ModelViewSet[Order]):
    serializer_class = OrderSerializer
    filter_backends = (filters.OrderingFilter,)
    ordering = ("id",)

    def get_queryset(self) -> QuerySet[Order]:
        return Order.objects.filter(owner=cast(User, self.request.user))

    def perform_create(self, serializer: serializers.BaseSerializer[Order]) -> None:
        serializer.save(owner=self.request.user)
