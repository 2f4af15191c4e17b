(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @type
(module (expression_statement (assignment left: (identifier) @name)) @value)

(call function: [(identifier) @call (attribute attribute: (_) @call)])
(class_definition superclasses: (argument_list [(identifier) @call (attribute attribute: (_) @call)]))

(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import)
(import_from_statement module_name: (_) @import name: [(dotted_name) @member (aliased_import name: (_) @member)])
