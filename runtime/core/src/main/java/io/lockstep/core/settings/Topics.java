package io.lockstep.core.settings;

import java.util.List;
import java.util.regex.Pattern;

/** The topics that a pipeline reads. */
public sealed interface Topics {
  boolean includes(String topic);

  record Listed(List<String> names) implements Topics {
    @Override
    public boolean includes(String topic) {
      return names.contains(topic);
    }
  }

  record Matching(Pattern pattern) implements Topics {
    @Override
    public boolean includes(String topic) {
      return pattern.matcher(topic).matches();
    }
  }
}
