; inherits: yaml

; Steps are spelt much as Python is.
(block_mapping_pair
  key: (flow_node) @_key
  value: (block_node (block_scalar) @injection.content)
  (#any-of? @_key "steps" "before" "after")
  (#set! injection.language "python"))
