package io.lockstep.app.report;

import io.lockstep.app.cli.Terminal;
import picocli.CommandLine.Option;

/** The {@code --json} of every command that reports; a mixin. */
public final class ReportOption {
  @Option(names = "--json", description = "Reports as one JSON object.")
  boolean json;

  public Report open(Terminal terminal) {
    return json ? Report.json(terminal.out()) : Report.text(terminal.out());
  }
}
