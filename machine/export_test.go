package machine

func StoreHandlers() map[string]Handler { return new(Runtime).storeHandlers() }
