import StrataDomain
import StrataPresentation
import SwiftUI

struct ItemListScreen: View {
    @State private var list: ItemListViewModel
    @State private var text = ""
    private let items: any ItemUseCase

    init(_ items: any ItemUseCase) {
        _list = State(initialValue: ItemListViewModel(items))
        self.items = items
    }

    var body: some View {
        List {
            if let failure = list.state.failure { FailureView(failure) { await list.refresh() } }
            if list.state.content?.isStale == true { Text("This list is from an earlier visit.") }
            ForEach(list.items) { item in
                NavigationLink {
                    ItemDetailScreen(items, id: item.id)
                } label: {
                    LabeledContent(item.fields.name, value: item.fields.price.description)
                }
            }
            if list.canLoadMore { Button("More") { Task { await list.loadMore() } } }
            if list.state.isLoading { ProgressView() }
        }
        .navigationTitle("Items")
        .toolbar { NavigationLink("Add") { ItemFormScreen(items, editing: nil) } }
        .searchable(text: $text)
        .onChange(of: text) { list.search(text) }
        .refreshable { await list.refresh() }
        .task {
            // Following begins first, so that no change falls between the two.
            async let following: Void = list.follow()
            if list.state.content == nil { await list.show() } else { await list.refresh() }
            await following
        }
    }
}
