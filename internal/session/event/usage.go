package event

// Counted is the kind of what a record says about tokens and cost. It is not part of the conversation,
// and is given only to a reader that asks for it.
const Counted Kind = "usage"

// Usage is the figures in one record. Each is nil if the record does not give it.
type Usage struct {
	// Request is the ID of the request that the figures are for, by which a repetition of them is known.
	Request string `json:"request,omitzero"`
	Model   string `json:"model,omitzero"`
	// Inherited says that a fork has the record from the session that it was forked from.
	Inherited bool `json:"inherited,omitzero"`
	Tokens
	Cost *float64 `json:"cost,omitzero"`
	// TotalCost is what the session has cost up to here.
	TotalCost     *float64 `json:"total_cost,omitzero"`
	ContextTokens *float64 `json:"context_tokens,omitzero"`
	ContextWindow *float64 `json:"context_window,omitzero"`
}

// Tokens are the four counts that a request is charged by. Input leaves out what went to or came from the cache.
type Tokens struct {
	Input      *float64 `json:"input_tokens,omitzero"`
	CacheRead  *float64 `json:"cache_read_tokens,omitzero"`
	CacheWrite *float64 `json:"cache_write_tokens,omitzero"`
	Output     *float64 `json:"output_tokens,omitzero"`
}
