package io.lockstep.core.worker;

import io.lockstep.core.commit.Report;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Work handed to the writer thread, for some lanes. A lane that was revoked meanwhile ignores the
 * result, even if its partition has come back.
 */
record Job(boolean delivers, List<Lane> lanes, long startedAt, CompletableFuture<Report> report) {}
