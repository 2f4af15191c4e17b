import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;

/**
 * Runs a build in the sandbox, as the debugger of each JVM that its tests start. At each throw it logs the variables of
 * the repository's own frames. Arguments: the checkout, the log, and the command. It needs JDK 11 or later.
 */
final class Recorder {
  private static final int MAX_PAUSES = 10_000;
  private static final int MAX_THROWS = 300;
  private static final int MAX_THROWS_PER_STACK = 3;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_FRAMES = 4;
  private static final int MAX_TEXT_CHARS = 200;
  /** Loading and linking classes throws and catches thousands of times. */
  private static final List<String> NOISE =
      List.of("jdk.internal.loader.*", "java.net.URLClassLoader*", "java.lang.ClassLoader", "java.lang.invoke.*");

  private final VirtualMachine vm;
  private final Sources sources;
  private final Path log;
  private final Set<Long> loggedExceptions = new HashSet<>();
  private final Map<List<Location>, Integer> timesSeen = new HashMap<>();

  private Recorder(VirtualMachine vm, Sources sources, Path log) {
    this.vm = vm;
    this.sources = sources;
    this.log = log;
  }

  public static void main(String[] args) throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(it -> it.transport().name().equals("dt_socket"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> options = connector.defaultArguments();
    options.get("localAddress").setValue("127.0.0.1");
    options.get("port").setValue("0");
    String address = connector.startListening(options);
    String port = address.substring(address.lastIndexOf(':') + 1);

    Sources sources = new Sources(Path.of(args[0]));
    ProcessBuilder build = new ProcessBuilder(Arrays.copyOfRange(args, 2, args.length)).inheritIO();
    build.environment().put("REDGREEN_DEBUGGER", "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port);
    build.start().onExit().thenAccept(ended -> System.exit(ended.exitValue()));
    while (true) new Thread(new Recorder(connector.accept(options), sources, Path.of(args[1]))::watch).start();
  }

  private void watch() {
    try {
      ExceptionRequest request = vm.eventRequestManager().createExceptionRequest(null, true, true);
      request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
      NOISE.forEach(request::addClassExclusionFilter);
      request.enable();
      for (int pauses = 0; pauses < MAX_PAUSES && loggedExceptions.size() < MAX_THROWS; pauses++) {
        EventSet events = vm.eventQueue().remove();
        for (Event event : events) if (event instanceof ExceptionEvent) tryToNote((ExceptionEvent) event);
        events.resume();
      }
      vm.dispose();
    } catch (VMDisconnectedException | InterruptedException ended) {
      // The tests are over.
    }
  }

  private void tryToNote(ExceptionEvent event) {
    try {
      note(event);
    } catch (Exception | OutOfMemoryError fault) {
      // A fault of the recorder costs one record, and must not leave a test suspended.
    }
  }

  private void note(ExceptionEvent event) throws IncompatibleThreadStateException, IOException {
    // Each `finally` on the way out throws the same exception again.
    if (loggedExceptions.contains(event.exception().uniqueID())) return;
    ThreadReference thread = event.thread();
    Map<StackFrame, Path> own = new LinkedHashMap<>();
    List<Location> stack = new ArrayList<>();
    for (StackFrame frame : thread.frames(0, Math.min(thread.frameCount(), MAX_DEPTH))) {
      Optional<Path> file = sources.fileOf(frame.location());
      if (file.isEmpty()) continue;
      stack.add(frame.location());
      if (own.size() < MAX_FRAMES) own.put(frame, file.get());
    }
    if (own.isEmpty() || timesSeen.merge(stack, 1, Integer::sum) > MAX_THROWS_PER_STACK) return;
    loggedExceptions.add(event.exception().uniqueID());

    StringJoiner frames = new StringJoiner(",", "[", "]");
    own.forEach((frame, file) -> frames.add(describe(frame, file)));
    String line = "{\"error\":" + json(headline(event.exception())) + ",\"frames\":" + frames + "}\n";
    Files.writeString(log, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private String describe(StackFrame frame, Path file) {
    Location location = frame.location();
    StringJoiner variables = new StringJoiner(",", "[", "]");
    Values.of(frame)
        .forEach((name, value) -> variables.add("{\"name\":" + json(name) + ",\"value\":" + json(value) + "}"));
    return "{\"path\":" + json(file.toString())
        + ",\"line\":" + location.lineNumber()
        + ",\"function\":" + json(Values.cut(location.method().name(), MAX_TEXT_CHARS))
        + ",\"code\":" + json(Values.cut(sources.line(file, location.lineNumber()), MAX_TEXT_CHARS))
        + ",\"variables\":" + variables + "}";
  }

  /** How its stack trace starts, as far as that can be known without running its code. */
  private static String headline(ObjectReference exception) {
    ClassType type = (ClassType) exception.referenceType();
    String author = type.concreteMethodByName("getMessage", "()Ljava/lang/String;").declaringType().name();
    Value message = author.equals("java.lang.Throwable") ? Values.field(exception, "detailMessage") : null;
    String text = message == null ? "" : ((StringReference) message).value().lines().findFirst().orElse("");
    return text.isBlank() ? type.name() : type.name() + ": " + text.substring(0, Math.min(text.length(), MAX_TEXT_CHARS));
  }

  private static String json(String text) {
    StringBuilder escaped = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      escaped.append(c < ' ' || c > '~' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
    }
    return escaped.append('"').toString();
  }
}
