(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(assignment_expression left: [(identifier) (member_expression)] @name right: [(arrow_function) (function_expression)]) @function
(pair key: (_) @name value: [(arrow_function) (function_expression)]) @function
(function_expression name: (_) @name) @function

(class_declaration name: (_) @name) @type
(class name: (_) @name) @type

(program (_ (variable_declarator name: (identifier) @name value: [(object) (array) (regex) (string) (number) (new_expression)]) @value))
(export_statement (_ (variable_declarator name: (identifier) @name) @value))

(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])

(import_statement source: (string (string_fragment) @import))
(export_statement source: (string (string_fragment) @import))
(call_expression function: (_) @loader arguments: (arguments . (string (string_fragment) @import)) (#any-of? @loader "require" "import"))
