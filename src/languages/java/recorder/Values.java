import com.sun.jdi.*;
import java.util.*;
import java.util.stream.*;

/** Describes a paused frame's variables from their fields, so no `toString` and no other code under test runs. */
final class Values {
  private static final int MAX_VARIABLES = 12;
  private static final int MAX_MEMBERS = 10;
  private static final int MAX_DEPTH = 2;
  private static final int MAX_BUCKETS = 256;
  private static final int MAX_NAME_CHARS = 80;
  private static final int MAX_VALUE_CHARS = 240;
  /** A string can be fetched only whole. */
  private static final int MAX_STRING_BYTES = 100_000;
  private static final String BOXES = "java\\.lang\\.(Boolean|Byte|Character|Short|Integer|Long|Float|Double)";

  static Map<String, String> of(StackFrame frame) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (LocalVariable local : localsOf(frame)) {
      variables.put(cut(local.name(), MAX_NAME_CHARS), cut(describe(frame.getValue(local), 0), MAX_VALUE_CHARS));
    }
    ObjectReference self = frame.thisObject();
    if (self != null && !fieldsOf(self).isEmpty()) variables.put("this", cut(describe(self, 0), MAX_VALUE_CHARS));
    return variables;
  }

  static String cut(String text, int limit) {
    return text.length() > limit ? text.substring(0, limit) + "..." : text;
  }

  static Value field(Value object, String name) {
    ObjectReference reference = (ObjectReference) object;
    return reference.getValue(reference.referenceType().fieldByName(name));
  }

  private static List<LocalVariable> localsOf(StackFrame frame) {
    try {
      return frame.visibleVariables().stream().sorted().limit(MAX_VARIABLES).collect(Collectors.toList());
    } catch (AbsentInformationException compiledWithoutNames) {
      return List.of();
    }
  }

  private static String describe(Value value, int depth) {
    if (value instanceof CharValue) return "'" + value + "'";
    if (!(value instanceof ObjectReference)) return String.valueOf(value);
    if (value instanceof StringReference) return quoted((StringReference) value);
    String type = value.type().name();
    if (type.matches(BOXES)) return describe(field(value, "value"), depth);
    if (type.contains("$$Lambda")) return "[function]";
    if (isEnum(value.type())) return ((StringReference) enumName((ObjectReference) value)).value();
    String name = type.substring(type.lastIndexOf('.') + 1);
    if (depth >= MAX_DEPTH) return name;
    if (value instanceof ArrayReference) return items(value, ((ArrayReference) value).length(), depth);
    switch (type) {
      case "java.util.ArrayList":
        return items(field(value, "elementData"), intField(value, "size"), depth);
      case "java.util.Arrays$ArrayList":
        return describe(field(value, "a"), depth);
      case "java.util.ImmutableCollections$ListN":
        return describe(field(value, "elements"), depth);
      case "java.util.HashMap":
      case "java.util.LinkedHashMap":
        return entries(value, true, depth);
      case "java.util.HashSet":
      case "java.util.LinkedHashSet":
        return entries(field(value, "map"), false, depth);
      default:
        ObjectReference object = (ObjectReference) value;
        List<Field> fields = fieldsOf(object);
        Stream<String> members = fields.stream().map(it -> it.name() + ": " + describe(object.getValue(it), depth + 1));
        return name + " {" + listed(members, fields.size()) + "}";
    }
  }

  private static String quoted(StringReference string) {
    int bytes = ((ArrayReference) field(string, "value")).length();
    if (bytes > MAX_STRING_BYTES) return "String of " + bytes + " bytes";
    String text = cut(string.value(), MAX_VALUE_CHARS).replace("\\", "\\\\").replace("\"", "\\\"");
    return '"' + text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + '"';
  }

  private static boolean isEnum(Type type) {
    return type instanceof ClassType && ((ClassType) type).isEnum();
  }

  /** An enum may have a field called `name` of its own. */
  private static Value enumName(ObjectReference constant) {
    return constant.getValue(constant.virtualMachine().classesByName("java.lang.Enum").get(0).fieldByName("name"));
  }

  private static String items(Value array, int size, int depth) {
    return "[" + listed(first(array, Math.min(size, MAX_MEMBERS)).stream().map(it -> describe(it, depth + 1)), size) + "]";
  }

  private static String entries(Value map, boolean withValues, int depth) {
    Stream<String> entries =
        first(field(map, "table"), MAX_BUCKETS).stream()
            .flatMap(head -> Stream.iterate(head, Objects::nonNull, node -> field(node, "next")).limit(MAX_MEMBERS))
            .map(node ->
                describe(field(node, "key"), depth + 1)
                    + (withValues ? " => " + describe(field(node, "value"), depth + 1) : ""));
    return "{" + listed(entries, intField(map, "size")) + "}";
  }

  private static List<Value> first(Value array, int count) {
    int length = array == null ? 0 : Math.min(count, ((ArrayReference) array).length());
    return length == 0 ? List.of() : ((ArrayReference) array).getValues(0, length);
  }

  private static List<Field> fieldsOf(ObjectReference object) {
    return object.referenceType().allFields().stream()
        .filter(it -> !it.isStatic() && !it.isSynthetic())
        .collect(Collectors.toList());
  }

  private static int intField(Value object, String name) {
    return ((IntegerValue) field(object, name)).value();
  }

  private static String listed(Stream<String> members, int size) {
    List<String> shown = members.limit(MAX_MEMBERS).collect(Collectors.toList());
    return String.join(", ", shown) + (size > shown.size() ? ", ... " + size + " in all" : "");
  }
}
