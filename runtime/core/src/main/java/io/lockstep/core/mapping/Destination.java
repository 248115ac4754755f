package io.lockstep.core.mapping;

import io.lockstep.api.ledger.Ledger;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.ledger.Standing;
import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.api.problem.Obstacle;
import io.lockstep.api.table.Catalog;
import io.lockstep.api.table.Table;
import io.lockstep.api.table.TableChange;
import io.lockstep.core.mapping.plan.Growth;
import io.lockstep.core.mapping.plan.Plan;
import io.lockstep.core.mapping.plan.Route;
import io.lockstep.core.mapping.schema.DraftTable;
import io.lockstep.core.settings.TopicSettings;
import io.lockstep.core.settings.TopicSettings.Envelope;
import io.lockstep.core.settings.TopicSettings.OwnSql;
import io.lockstep.core.settings.Topics;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One topic's table: what is known of it, how fresh that is, and the changes made to it. */
final class Destination {

  private final String topic;
  private final TopicSettings settings;
  private final Catalog catalog;
  private final Ledger ledger;
  private final Consumer<String> news;
  private final Growth growth;
  private @Nullable Plan plan;
  private @Nullable Table assumed;
  private boolean fresh;

  Destination(
      String topic, TopicSettings settings, Catalog catalog, Ledger ledger, Consumer<String> news) {
    this.topic = topic;
    this.settings = settings;
    this.catalog = catalog;
    this.ledger = ledger;
    this.news = news;
    this.growth = new Growth(settings, catalog);
  }

  TopicSettings settings() {
    return settings;
  }

  Optional<Table> validate(Topics topics) {
    Table table = describe();
    plan = planFor(table);
    // A pattern also catches Debezium's heartbeat topics and the like, which need no table.
    boolean needsTable = settings.envelope() == Envelope.NONE || topics instanceof Topics.Listed;
    if (plan == null && !settings.autoCreate() && needsTable && writtenTable() == null) {
      throw mayNotCreate();
    }
    return Optional.ofNullable(table);
  }

  void assume(Table table) {
    assumed = table;
  }

  /** Allows one more look at the table. */
  void mayHaveChanged() {
    fresh = false;
  }

  void forget() {
    plan = null;
    assumed = null;
  }

  /** The plan for the table, or null if it is missing and may be created. */
  @Nullable Plan plan() {
    if (plan == null) {
      plan = planFor(assumed);
    }
    if (plan == null) {
      refresh();
    }
    return plan;
  }

  /** Describes the table again, unless that was just done, and says whether it has changed. */
  boolean refresh() {
    if (fresh) {
      return false;
    }
    Table table = describe();
    if (table == null) {
      forget();
      table = recheckMissing();
    }
    boolean changed = plan == null || table == null || !alike(table, plan.target().table());
    if (changed) {
      forget();
      plan = planFor(table);
    }
    fresh = true;
    return changed;
  }

  Growth growth() {
    return growth;
  }

  Plan trialPlan(DraftTable draft) {
    return new Plan(draft, settings, catalog);
  }

  void apply(TableChange change) {
    String statement = catalog.preview(change);
    Table table = catalog.apply(change);
    tell(statement);
    forget();
    plan = planFor(table);
  }

  List<Route> routes() {
    return plan == null ? List.of() : plan.routes();
  }

  Obstacle keepsChanging() {
    return new Obstacle(
        "the table " + settings.table() + " keeps changing while records are fitted to it",
        "Let the changes to it finish; Lockstep tries again by itself");
  }

  private @Nullable Table describe() {
    OwnSql sql = settings.sql();
    return sql == null
        ? catalog.describe(settings.table()).orElse(null)
        : catalog.declare(sql.statement(), sql.columns());
  }

  private @Nullable Plan planFor(@Nullable Table table) {
    if (table == null) {
      return null;
    }
    Plan made = new Plan(table, settings, catalog);
    tell(catalog.explain(made.target()));
    return made;
  }

  private void tell(String what) {
    news.accept("Topic " + topic + ": " + what.replaceAll("\\p{Cc}+", " "));
  }

  private static boolean alike(Table one, Table other) {
    return one.name().equals(other.name())
        && one.columns().equals(other.columns())
        && one.primaryKey().equals(other.primaryKey())
        && one.uniqueKeys().equals(other.uniqueKeys())
        && one.madeByLockstep() == other.madeByLockstep();
  }

  /** Throws unless a missing table may be created, or turns out to be there after all. */
  private @Nullable Table recheckMissing() {
    String written = writtenTable();
    if (written == null) {
      if (!settings.autoCreate()) {
        throw mayNotCreate();
      }
      return null;
    }
    // Another worker may have made it, and written to it, since the first look.
    Table table = describe();
    if (table == null) {
      throw new Obstacle(
          "the table %s does not exist, though rows of topic %s were written to %s"
              .formatted(settings.table(), topic, written),
          "Restore or create the table; to load it afresh, use lockstep offsets set");
    }
    return table;
  }

  private @Nullable String writtenTable() {
    for (Standing standing : ledger.standings()) {
      Position position = standing.position();
      if (position.partition().topic().equals(topic) && position.table() != null) {
        return position.table();
      }
    }
    return null;
  }

  private Misconfiguration mayNotCreate() {
    return new Misconfiguration(
        "the table " + settings.table() + " for topic " + topic + " does not exist",
        "Create it, name another with the setting table, or set auto.create=true");
  }
}
