"""Closes the race between two edits of one record. Put the mixin first among a view set's bases."""

import hashlib
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.http import quote_etag
from rest_framework import exceptions, status, viewsets


class Stale(exceptions.APIException):
    status_code = status.HTTP_412_PRECONDITION_FAILED
    default_detail = "The record has changed since it was read."


class ETags(viewsets.GenericViewSet[Any]):
    """Sends an ETag with each record, and refuses a write whose If-Match names another."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method == "GET":
            return super().dispatch(request, *args, **kwargs)
        with transaction.atomic():
            return super().dispatch(request, *args, **kwargs)

    def get_object(self) -> Model:
        record: Model = super().get_object()
        if self.request.method != "GET":
            # The row stays locked from this check to the save. On SQLite, "transaction_mode": "IMMEDIATE" does that.
            record.refresh_from_db(from_queryset=self.get_queryset().select_for_update())
        values = [field.value_to_string(record) for field in record._meta.concrete_fields]
        etag = quote_etag(hashlib.sha256(repr(values).encode()).hexdigest())
        if self.request.method == "GET":
            self.headers["ETag"] = etag
        elif self.request.headers.get("If-Match", etag) != etag:
            raise Stale
        return record
