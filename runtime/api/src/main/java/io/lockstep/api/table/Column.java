package io.lockstep.api.table;

/**
 * A column of a table.
 *
 * @param typeName the type as the database writes it, for messages
 * @param required whether a new row must name it: not null, with no default or trigger to fill it
 * @param computed whether the database works it out, so that a record's value is ignored
 */
public record Column(
    String name, ColumnType type, String typeName, boolean required, boolean computed) {}
