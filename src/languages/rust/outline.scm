(function_item name: (_) @name) @function
(macro_definition name: (_) @name) @function
(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(impl_item type: (_) @name) @block
(mod_item name: (_) @name body: (_)) @block
(const_item name: (_) @name) @value
(static_item name: (_) @name) @value

(call_expression function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)])
(macro_invocation macro: (identifier) @call)

(use_declaration argument: [(scoped_identifier) @import (scoped_use_list path: (_) @import) (use_as_clause path: (_) @import)])
(scoped_use_list path: (_) @import list: (use_list [(identifier) @member (scoped_identifier) @member]))
(mod_item name: (_) @import !body)
