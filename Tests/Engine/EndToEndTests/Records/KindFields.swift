import EngineDomain
import EngineEndpoints
import EngineRoot
import Foundation
import StrataDomain

struct Badge: RecordFields {
    var name = ""
    static let fields: [Field<Self>] = [Field("name", \.name, .required)]
    static let collection = CollectionName("badge", plural: "badges")
    static let schema = Schema(Self.self)
}

/// A field of every kind.
struct Kinds: RecordFields {
    enum Size: String, CaseIterable, FieldType { case small, large }

    struct Code: CustomFieldType {
        let text: String
        init(typed text: String) { self.text = text.uppercased() }
    }

    var name = "", notes = "", count = 0, cost = Price.zero, done = false, size = Size.small, tags: [String] = []
    var day: CalendarDate?, due: Date?, weight = Decimal.zero, code: Code?
    var main: Reference<Badge>?, badges: Set<Reference<Badge>> = [], stamp = 0

    static let fields: [Field<Self>] = [
        Field("name", \.name, .required), Field("notes", \.notes, .longText), Field("count", \.count),
        Field("cost", \.cost), Field("done", \.done), Field("size", \.size), Field("tags", \.tags), Field("day", \.day),
        Field("due", \.due), Field("weight", \.weight, .places(3)), Field("code", \.code), Field("main", \.main),
        Field("badges", \.badges), Field("stamp", \.stamp, .readOnly),
    ]
    static let collection = CollectionName("kind", plural: "kinds")
    static let schema = Schema(Self.self)

    static let app = AppDefinition(
        name: "Kinds", collections: [RemoteCollection(Badge.schema), RemoteCollection(schema)])

    static let pocketBaseMigration = """
        migrate((app) => {
            const add = require(`${__hooks}/synced.js`)
            add(app, "badges", [{ name: "name", type: "text" }])
            add(app, "kinds", [
                { name: "name", type: "text" }, { name: "notes", type: "text" }, { name: "count", type: "number" },
                { name: "cost", type: "number" }, { name: "done", type: "bool" }, { name: "tags", type: "json" },
                { name: "size", type: "select", values: ["small", "large"] }, { name: "day", type: "date" },
                { name: "due", type: "date" }, { name: "weight", type: "number" }, { name: "code", type: "text" },
                { name: "main", type: "relation", target: "badges" }, { name: "stamp", type: "number" },
                { name: "badges", type: "relation", target: "badges", maxSelect: 1000 },
            ])
        })
        """

    /// A Django app, by file name.
    static let djangoApp = [
        "__init__.py": "",
        "settings.py": """
        from shop.settings import *
        INSTALLED_APPS = [*INSTALLED_APPS, "kinds"]
        ROOT_URLCONF = "kinds.urls"
        """,
        "models.py": """
        from django.db.models import *
        class Badge(Model):
            name = TextField()
            created_at, updated_at = DateTimeField(auto_now_add=True), DateTimeField(auto_now=True)
        class Kind(Model):
            name, notes, code, size = TextField(), TextField(blank=True), TextField(blank=True), TextField()
            count, stamp, done = IntegerField(), IntegerField(default=0, editable=False), BooleanField()
            cost, weight = DecimalField(max_digits=11, decimal_places=2), DecimalField(max_digits=12, decimal_places=3)
            tags, day, due = JSONField(default=list, blank=True), DateField(null=True), DateTimeField(null=True)
            main, badges = ForeignKey(Badge, RESTRICT, null=True, related_name="+"), ManyToManyField(Badge, blank=True)
            created_at, updated_at = DateTimeField(auto_now_add=True), DateTimeField(auto_now=True)
        """,
        "urls.py": """
        from django.urls import include, path
        from rest_framework import routers, serializers, viewsets
        from kinds.models import Badge, Kind
        from shop.urls import urlpatterns
        router = routers.SimpleRouter()
        for name, model in [("badges", Badge), ("kinds", Kind)]:
            meta = type("Meta", (), {"model": model, "fields": "__all__"})
            serializer = type(name, (serializers.ModelSerializer,), {"Meta": meta})
            members = {"queryset": model.objects.order_by("id"), "serializer_class": serializer}
            router.register(name, type(name, (viewsets.ModelViewSet,), members))
        urlpatterns = [*urlpatterns, path("api/", include(router.urls))]
        """,
    ]
}
