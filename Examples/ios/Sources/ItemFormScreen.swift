import StrataDomain
import StrataPresentation
import SwiftUI

/// Adds an item, or edits or deletes one.
struct ItemFormScreen: View {
    @Environment(\.dismiss) private var dismiss
    @State private var form: ItemFormViewModel
    @State private var isConfirming = false
    @State private var isDeleting = false

    init(_ items: any ItemUseCase, editing item: Item?) {
        let form = ItemFormViewModel(items)
        form.start(editing: item)
        _form = State(initialValue: form)
    }

    var body: some View {
        Form {
            field("name", $form.draft.name)
            field("price", $form.draft.price)
            field("category", $form.draft.category)
            field("description", $form.draft.description)
            field("tags", $form.draft.tags)
            Button("Save") { Task { await write(deleting: false) } }.disabled(!form.canSubmit)
            if form.base != nil { Button("Delete", role: .destructive) { isConfirming = true } }
            if let failure = form.state.failure { FailureView(failure) { await write(deleting: isDeleting) } }
        }
        .confirmationDialog("Delete this item?", isPresented: $isConfirming, titleVisibility: .visible) {
            Button("Delete", role: .destructive) { Task { await write(deleting: true) } }
        }
    }

    /// A field that has not been typed in shows the item's value, and is not sent.
    @ViewBuilder private func field(_ name: String, _ typed: Binding<String?>) -> some View {
        let shown = form.base?.fields.text(of: name) ?? ""
        TextField(name, text: Binding(get: { typed.wrappedValue ?? shown }, set: { typed.wrappedValue = $0 }))
        if typed.wrappedValue != nil, let error = form.errors[name] { Text(error).foregroundStyle(.red) }
    }

    private func write(deleting: Bool) async {
        isDeleting = deleting
        if deleting { await form.delete() } else { await form.submit() }
        if case .loaded = form.state { dismiss() }
    }
}
