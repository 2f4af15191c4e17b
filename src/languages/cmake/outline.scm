(function_definition
  declarator: [
    (function_declarator declarator: (_) @name)
    (_ (function_declarator declarator: (_) @name))
    (_ (_ (function_declarator declarator: (_) @name)))
  ]) @function
(preproc_function_def name: (_) @name) @function
(class_specifier name: (_) @name body: (_)) @type
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(type_definition declarator: (type_identifier) @name) @type
(alias_declaration name: (_) @name) @type
(enumerator name: (_) @name) @value

(call_expression
  function: [
    (identifier) @call
    (field_expression field: (field_identifier) @call)
    (qualified_identifier name: (identifier) @call)
    (template_function name: (_) @call)
  ])
(base_class_clause (type_identifier) @call)

(preproc_include path: (_) @import)
