package io.lockstep.formats.types;

/**
 * A schema as it was registered.
 *
 * @param name what other schemas call it; empty for a record's own
 */
public record SchemaText(String name, String text) {}
