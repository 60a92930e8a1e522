import StrataDomain
import StrataPresentation
import SwiftUI

struct ItemDetailScreen: View {
    @State private var detail: ItemDetailViewModel
    private let items: any ItemUseCase
    private let id: Item.ID

    init(_ items: any ItemUseCase, id: Item.ID) {
        _detail = State(initialValue: ItemDetailViewModel(items))
        self.items = items
        self.id = id
    }

    private var isDeleted: Bool { if case .notFound = detail.state.failure?.error { true } else { false } }

    var body: some View {
        List {
            if let failure = detail.state.failure { FailureView(failure) { await detail.show(id) } }
            if let item = detail.state.content?.value, !isDeleted {
                ForEach(item.fields.texts, id: \.field) { LabeledContent($0.field, value: $0.text) }
                if item.isPending { Text("Not sent yet") }
                NavigationLink("Edit") { ItemFormScreen(items, editing: item) }
            }
        }
        .task {
            async let following: Void = detail.follow()
            await detail.show(id)
            await following
        }
    }
}
