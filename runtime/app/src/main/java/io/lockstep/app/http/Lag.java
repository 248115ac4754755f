package io.lockstep.app.http;

/**
 * How far a partition's stored offset is behind its log.
 *
 * @param records counted in offsets, so transaction markers are among them
 * @param seconds how long the oldest record that is not stored has waited
 */
record Lag(long records, double seconds) {}
