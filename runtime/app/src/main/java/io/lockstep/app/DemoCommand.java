package io.lockstep.app;

import io.lockstep.api.problem.Misconfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** Answers in an install. In a checkout, {@code ./lockstep} starts the demo's own module. */
@Command(
    name = "demo",
    description = "Shows exactly-once through a killed worker, on throwaway servers.",
    footer = {"", "Example, in a checkout of the source:", "  ./lockstep demo --keep"})
final class DemoCommand implements Callable<Integer> {
  @Unmatched List<String> options = new ArrayList<>();

  @Override
  public Integer call() {
    throw new Misconfiguration(
        "the demo needs a broker and a database server, which an install leaves out",
        "Run ./lockstep demo in a checkout of the source, with a JDK and Maven");
  }
}
