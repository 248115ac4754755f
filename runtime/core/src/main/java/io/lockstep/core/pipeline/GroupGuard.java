package io.lockstep.core.pipeline;

import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.api.problem.Problem;
import io.lockstep.core.log.Broker;
import java.util.List;

/**
 * Keeps a pipeline from sharing its consumer group. Two databases behind one group would each get
 * some of the partitions, and nothing else would show it. So every member carries its database's
 * pipeline id in its client id.
 */
public final class GroupGuard {
  private static final String PREFIX = "lockstep-pipeline-";

  private final String group;
  private final String ours;
  private final Broker broker;

  public GroupGuard(String group, String pipelineId, Broker broker) {
    this.group = group;
    this.ours = PREFIX + pipelineId + "-worker-";
    this.broker = broker;
  }

  String clientId(int worker) {
    return ours + worker;
  }

  /** The client ids of members that write to another database, or are not Lockstep at all. */
  public List<String> strangers() {
    return broker.members(group).stream().filter(id -> !id.startsWith(ours)).sorted().toList();
  }

  /** Of two pipelines that are in the group together, the one with the greater id leaves. */
  void yieldTo(List<String> strangers) {
    if (strangers.stream().anyMatch(id -> id.startsWith(PREFIX) && id.compareTo(ours) < 0)) {
      throw new Misconfiguration(List.of(problem(strangers)));
    }
  }

  public Problem problem(List<String> strangers) {
    boolean lockstep = strangers.stream().anyMatch(id -> id.startsWith(PREFIX));
    return new Problem(
        "the consumer group "
            + group
            + " is in use by "
            + (lockstep ? "a pipeline of the same name in another database" : "another program")
            + ", and each would get only some of the partitions",
        "Give this pipeline a name of its own, or stop the other");
  }
}
