package io.lockstep.api.batch;

/**
 * One topic's rows. The table must end as if each had been applied alone, in order.
 *
 * @param stopsAtRefusal whether rows after a refused one are moot, so that the search for refused
 *     rows ends at the first
 */
public record Write(Target target, Rows rows, boolean stopsAtRefusal) {}
