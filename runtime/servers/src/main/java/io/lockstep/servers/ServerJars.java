package io.lockstep.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** The jars that hold the broker and PostgreSQL, where Maven keeps them. The build lists them. */
final class ServerJars {
  private ServerJars() {}

  /** Those jars and this module's own classes. */
  static String classpath() {
    return listed()
        + File.pathSeparator
        + Path.of(
            Unchecked.get(
                ServerJars.class.getProtectionDomain().getCodeSource().getLocation()::toURI));
  }

  static Path find(String namePrefix) {
    return Arrays.stream(listed().split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(jar -> String.valueOf(jar.getFileName()).startsWith(namePrefix))
        .findFirst()
        .orElseThrow();
  }

  private static String listed() {
    return Unchecked.get(
        () -> {
          try (InputStream list = ServerJars.class.getResourceAsStream("jars.classpath")) {
            Objects.requireNonNull(list, "build lockstep-servers with Maven first");
            return new String(list.readAllBytes(), UTF_8).strip();
          }
        });
  }
}
