import EngineEndpoints
import Foundation
import Testing

@testable import EngineDomain
@testable import EngineRoot
@testable import StrataComposition
@testable import StrataDomain
@testable import StrataFakes
@testable import StrataInfrastructure
@testable import StrataTestSupport

/// Holds every collection of this build to the same checks, so a field that is left out anywhere fails here.
@MainActor
struct CollectionTests {
    @Test func everyPropertyHasARowInItsTable() {
        for schema in AppDefinition.shop.collections.map(\.schema) {
            #expect(
                Mirror(reflecting: schema.type.init()).children.count == schema.fields.count, "\(schema.name.plural)")
        }
    }

    @Test func everyFieldComesBackFromTheDemoServer() async throws {
        let machine = try await Machine.registered()
        var ids: [CollectionName: String] = [:]
        for schema in AppDefinition.shop.collections.map(\.schema) {
            let input = schema.editableFields.map { field -> (name: String, text: String) in
                switch field.kind {
                case .text, .tags: (field.name, field.isCustom ? field.text(of: field.defaultValue) : "x")
                case .wholeNumber: (field.name, String(field.range.upperBound))
                case .price: (field.name, "1.50")
                case .yesOrNo: (field.name, field.defaultValue == true.fieldValue ? "no" : "yes")
                case .date: (field.name, "2026-03-01")
                case .choice(let choices): (field.name, choices.first { .text($0) != field.defaultValue } ?? choices[0])
                case .dateTime: (field.name, "2026-03-01 09:30")
                case .decimal(let places): (field.name, field.text(of: .number(places == 0 ? -3_000_000 : -3_500_000)))
                case .reference(let target), .references(let target): (field.name, ids[target] ?? "")
                }
            }
            let made = try await machine.json(
                "\(schema.name.plural) add " + input.map { "\($0.name)='\($0.text)'" }.joined(separator: " "))
            let id = try #require(made["id"] as? String)
            ids[schema.name] = id
            let lines = try await machine.succeed("\(schema.name.plural) show \(id)").split(separator: "\n")
            for (name, text) in input where !text.isEmpty {
                let line =
                    name == schema.titleField?.name ? lines.first : lines.dropFirst().first { $0.hasPrefix(name + " ") }
                #expect(
                    line?.hasSuffix(text) == true || line?.hasSuffix("(\(text))") == true,
                    "\(schema.name.plural) lost \(name)")
            }
        }
    }

    @Test func theMainJobWorksAndWhyFollowsAFailure() async throws {
        let machine = Machine()
        try await machine.succeed("login demo@example.com --password-stdin", input: "demo-password")
        let id = try await machine.add("name=Teapot price=9")
        try await machine.succeed("items edit \(id) price=12")
        #expect(try await machine.succeed("search teapot").contains("12.00"))
        #expect(try await machine.run("user 42").status == 6)
        let why = try await machine.succeed("why --code")
        for part in [
            "NetworkError.status(404)", "│ case (404, _)", "AppError.notFound", "UserMessage", "│ case .notFound(.user",
        ] {
            #expect(why.contains(part), "\(why)")
        }
    }

    @Test func anyUseCaseCanBeReplacedWithOneArgument() async throws {
        let home = TemporaryFolder()
        let strata = Strata(transport: StubTransport([:]), environment: ["STRATA_HOME": home.path]) {
            $0.users = FakeUsers()
        }
        #expect(try await strata.useCases(for: .unnamed("https://a.test")).users.user(withID: "1") == .sample)
    }
}
