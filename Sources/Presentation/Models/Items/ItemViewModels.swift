public import Domain

public typealias ItemListViewModel = RecordListViewModel<ItemFields>
public typealias ItemFormViewModel = RecordFormViewModel<ItemFields>
