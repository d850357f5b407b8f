#include "convert/proto/common_imports.h"

#define PROTO3(package) "syntax = \"proto3\"; package " package ";\n"
#define IMPORT(name) "import \"google/protobuf/" name ".proto\";\n"
#define GOOGLE_TYPE(name) "google/type/" name ".proto", PROTO3("google.type")

/* clang-format off */
const ak_common_import ak_common_imports[] = {
    {GOOGLE_TYPE("calendar_period")
     "enum CalendarPeriod { CALENDAR_PERIOD_UNSPECIFIED = 0; DAY = 1; WEEK = 2; FORTNIGHT = 3;\n"
     "  MONTH = 4; QUARTER = 5; HALF = 6; YEAR = 7; }"},
    {GOOGLE_TYPE("color") IMPORT("wrappers")
     "message Color { float red = 1; float green = 2; float blue = 3;\n"
     "  google.protobuf.FloatValue alpha = 4; }"},
    {GOOGLE_TYPE("date") "message Date { int32 year = 1; int32 month = 2; int32 day = 3; }"},
    {GOOGLE_TYPE("datetime") IMPORT("duration")
     "message DateTime { int32 year = 1; int32 month = 2; int32 day = 3; int32 hours = 4;\n"
     "  int32 minutes = 5; int32 seconds = 6; int32 nanos = 7;\n"
     "  oneof time_offset { google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; } }\n"
     "message TimeZone { string id = 1; string version = 2; }"},
    {GOOGLE_TYPE("dayofweek")
     "enum DayOfWeek { DAY_OF_WEEK_UNSPECIFIED = 0; MONDAY = 1; TUESDAY = 2; WEDNESDAY = 3;\n"
     "  THURSDAY = 4; FRIDAY = 5; SATURDAY = 6; SUNDAY = 7; }"},
    {GOOGLE_TYPE("decimal") "message Decimal { string value = 1; }"},
    {GOOGLE_TYPE("expr")
     "message Expr { string expression = 1; string title = 2; string description = 3;\n"
     "  string location = 4; }"},
    {GOOGLE_TYPE("fraction") "message Fraction { int64 numerator = 1; int64 denominator = 2; }"},
    {GOOGLE_TYPE("interval") IMPORT("timestamp")
     "message Interval { google.protobuf.Timestamp start_time = 1;\n"
     "  google.protobuf.Timestamp end_time = 2; }"},
    {GOOGLE_TYPE("latlng") "message LatLng { double latitude = 1; double longitude = 2; }"},
    {GOOGLE_TYPE("money")
     "message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }"},
    {GOOGLE_TYPE("month")
     "enum Month { MONTH_UNSPECIFIED = 0; JANUARY = 1; FEBRUARY = 2; MARCH = 3; APRIL = 4; MAY = 5;\n"
     "  JUNE = 6; JULY = 7; AUGUST = 8; SEPTEMBER = 9; OCTOBER = 10; NOVEMBER = 11; DECEMBER = 12; }"},
    {GOOGLE_TYPE("phone_number")
     "message PhoneNumber { message ShortCode { string region_code = 1; string number = 2; }\n"
     "  oneof kind { string e164_number = 1; ShortCode short_code = 2; } string extension = 3; }"},
    {GOOGLE_TYPE("postal_address")
     "message PostalAddress { int32 revision = 1; string region_code = 2; string language_code = 3;\n"
     "  string postal_code = 4; string sorting_code = 5; string administrative_area = 6;\n"
     "  string locality = 7; string sublocality = 8; repeated string address_lines = 9;\n"
     "  repeated string recipients = 10; string organization = 11; }"},
    {GOOGLE_TYPE("quaternion")
     "message Quaternion { double x = 1; double y = 2; double z = 3; double w = 4; }"},
    {GOOGLE_TYPE("timeofday")
     "message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }"},
    {"confluent/meta.proto", PROTO3("confluent") IMPORT("descriptor")
     "message Meta { string doc = 1; map<string, string> params = 2; repeated string tags = 3; }\n"
     "extend google.protobuf.FileOptions { Meta file_meta = 1088; }\n"
     "extend google.protobuf.MessageOptions { Meta message_meta = 1088; }\n"
     "extend google.protobuf.FieldOptions { Meta field_meta = 1088; }\n"
     "extend google.protobuf.EnumOptions { Meta enum_meta = 1088; }\n"
     "extend google.protobuf.EnumValueOptions { Meta enum_value_meta = 1088; }"},
    {"confluent/type/decimal.proto", PROTO3("confluent.type")
     "message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }"},
    {0},
};
/* clang-format on */
