package io.lockstep.formats.protobuf;

import io.lockstep.api.table.Family;
import io.lockstep.formats.types.ConnectTypes;
import io.lockstep.formats.types.Meaning;
import io.lockstep.formats.types.Numbers;
import io.lockstep.formats.types.SchemaText;
import io.lockstep.formats.types.TimeParts;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The types that schemas import without a reference, because serializers have them built in. */
final class WellKnownTypes {
  static final List<SchemaText> FILES =
      List.of(
          new SchemaText(
              "google/protobuf",
              """
              syntax = "proto3";
              package google.protobuf;
              message Timestamp { int64 seconds = 1; int32 nanos = 2; }
              message Duration { int64 seconds = 1; int32 nanos = 2; }
              message DoubleValue { double value = 1; }
              message FloatValue { float value = 1; }
              message Int64Value { int64 value = 1; }
              message UInt64Value { uint64 value = 1; }
              message Int32Value { int32 value = 1; }
              message UInt32Value { uint32 value = 1; }
              message BoolValue { bool value = 1; }
              message StringValue { string value = 1; }
              message BytesValue { bytes value = 1; }
              message Struct { map<string, Value> fields = 1; }
              message ListValue { repeated Value values = 1; }
              enum NullValue { NULL_VALUE = 0; }
              message Value {
                oneof kind {
                  NullValue null_value = 1; double number_value = 2; string string_value = 3;
                  bool bool_value = 4; Struct struct_value = 5; ListValue list_value = 6;
                }
              }
              message Any { string type_url = 1; bytes value = 2; }
              message FieldMask { repeated string paths = 1; }
              message Empty {}
              """),
          new SchemaText(
              "google/type",
              """
              syntax = "proto3";
              package google.type;
              message Date { int32 year = 1; int32 month = 2; int32 day = 3; }
              message TimeOfDay {
                int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4;
              }
              message DateTime {
                int32 year = 1; int32 month = 2; int32 day = 3;
                int32 hours = 4; int32 minutes = 5; int32 seconds = 6; int32 nanos = 7;
                oneof time_offset { google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; }
              }
              message TimeZone { string id = 1; string version = 2; }
              message Interval {
                google.protobuf.Timestamp start_time = 1; google.protobuf.Timestamp end_time = 2;
              }
              message Decimal { string value = 1; }
              message Fraction { int64 numerator = 1; int64 denominator = 2; }
              message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }
              message LatLng { double latitude = 1; double longitude = 2; }
              enum DayOfWeek {
                DAY_OF_WEEK_UNSPECIFIED = 0; MONDAY = 1; TUESDAY = 2; WEDNESDAY = 3; THURSDAY = 4;
                FRIDAY = 5; SATURDAY = 6; SUNDAY = 7;
              }
              """),
          new SchemaText(
              "confluent/type",
              """
              syntax = "proto3";
              package confluent.type;
              message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }
              """));

  private static final Map<String, Meaning> TRANSPARENT =
      Map.ofEntries(
          Map.entry("google.protobuf.DoubleValue", Encoding.DOUBLE.meaning),
          Map.entry("google.protobuf.FloatValue", Encoding.FLOAT.meaning),
          Map.entry("google.protobuf.Int64Value", Encoding.INT64.meaning),
          Map.entry("google.protobuf.UInt64Value", Encoding.UINT64.meaning),
          Map.entry("google.protobuf.Int32Value", Encoding.INT32.meaning),
          Map.entry("google.protobuf.UInt32Value", Encoding.UINT32.meaning),
          Map.entry("google.protobuf.BoolValue", Encoding.BOOL.meaning),
          Map.entry("google.protobuf.StringValue", Encoding.STRING.meaning),
          Map.entry("google.protobuf.BytesValue", Encoding.BYTES.meaning),
          Map.entry("google.protobuf.Struct", Meaning.NESTED),
          Map.entry("google.protobuf.ListValue", Meaning.NESTED),
          Map.entry("google.protobuf.Value", Meaning.NESTED),
          Map.entry("google.type.Decimal", Meaning.of(Family.DECIMAL)));

  private WellKnownTypes() {}

  static boolean isTransparent(String message) {
    return TRANSPARENT.containsKey(message);
  }

  static Meaning meaning(String message, Function<String, @Nullable String> parameters) {
    // Confluent's converter declares a struct inside the message that holds it, by its last name.
    if (message.endsWith(".VariableScaleDecimal")) {
      return Numbers.VARIABLE_DECIMAL;
    }
    return switch (message) {
      case "google.protobuf.Timestamp" -> TimeParts.SECONDS_SINCE_EPOCH;
      case "google.protobuf.Duration" -> TimeParts.SECONDS;
      case "google.type.Date" -> TimeParts.DATE;
      case "google.type.TimeOfDay" -> TimeParts.TIME_OF_DAY;
      case "confluent.type.Decimal" -> decimal(parameters);
      default ->
          ConnectTypes.named(
              message, parameters, TRANSPARENT.getOrDefault(message, Meaning.NESTED));
    };
  }

  private static Meaning decimal(Function<String, @Nullable String> parameters) {
    int precision = ConnectTypes.number(parameters.apply("precision"));
    Meaning declared = Numbers.decimal(precision, ConnectTypes.number(parameters.apply("scale")));
    return new Meaning(declared.type(), Numbers.VARIABLE_DECIMAL.conversion());
  }
}
