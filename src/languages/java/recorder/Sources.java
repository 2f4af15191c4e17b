import com.sun.jdi.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.*;

/** The repository's own source files, with paths from its root. */
final class Sources {
  private static final Set<String> NOT_SOURCES = Set.of(".git", "node_modules", "target", "build");

  private final Path root;
  private final Map<String, List<Path>> byName = new HashMap<>();

  Sources(Path root) throws IOException {
    this.root = root;
    Files.walkFileTree(root, new SimpleFileVisitor<>() {
      @Override
      public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        Path path = root.relativize(folder);
        boolean mayBePackage = ("/" + path).contains("/src/");
        boolean isSkipped = !mayBePackage && NOT_SOURCES.contains(path.getFileName().toString());
        return isSkipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
      }

      @Override
      public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        byName.computeIfAbsent(file.getFileName().toString(), name -> new ArrayList<>()).add(root.relativize(file));
        return FileVisitResult.CONTINUE;
      }
    });
  }

  /** Of two modules that have the class, the one whose tests are running. */
  Optional<Path> fileOf(Location location) {
    try {
      if (location.lineNumber() < 1) return Optional.empty();
      String inPackage = location.sourcePath();
      String module = ((PathSearchingVirtualMachine) location.virtualMachine()).baseDirectory();
      return byName.getOrDefault(location.sourceName(), List.of()).stream()
          .filter(path -> path.endsWith(inPackage))
          .max(Comparator.comparing(path -> root.resolve(path).startsWith(module)));
    } catch (AbsentInformationException generated) {
      return Optional.empty();
    }
  }

  String line(Path file, int number) {
    try {
      String text = new String(Files.readAllBytes(root.resolve(file)), StandardCharsets.UTF_8);
      return text.lines().skip(number - 1).findFirst().orElse("").strip();
    } catch (IOException gone) {
      return "";
    }
  }
}
