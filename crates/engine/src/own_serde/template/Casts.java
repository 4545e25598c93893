package {{package}};

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/** Turns a value into the class that Hive expects for a type. One that does not fit gives null or throws. */
final class Casts {
  /** No column holds more digits, and a number such as 1e999999999 would take minutes to write out. */
  private static final int MOST_DIGITS = 400;

  private static final DateTimeFormatter SQL_TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS");
  private static final DateTimeFormatter ISO_TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX][XX]")
          .toFormatter()
          .withResolverStyle(ResolverStyle.STRICT);

  private Casts() {}

  static UnaryOperator<Object> to(PrimitiveTypeInfo type) throws SerDeException {
    // The names are compared, since the releases number their categories differently.
    switch (type.getPrimitiveCategory().name()) {
      case "STRING":
        return Object::toString;
      case "VARCHAR":
        return value -> new HiveVarchar(value.toString(), ((BaseCharTypeInfo) type).getLength());
      case "CHAR":
        return value -> new HiveChar(value.toString(), ((BaseCharTypeInfo) type).getLength());
      case "BOOLEAN":
        return Casts::truth;
      case "BYTE":
        return value -> integer(value).byteValueExact();
      case "SHORT":
        return value -> integer(value).shortValueExact();
      case "INT":
        return value -> value instanceof Integer ? value : integer(value).intValueExact();
      case "LONG":
        return value -> value instanceof Long ? value : integer(value).longValueExact();
      case "FLOAT":
        return value -> value instanceof Float ? value : Float.valueOf(value.toString());
      case "DOUBLE":
        return value -> value instanceof Double ? value : Double.valueOf(value.toString());
      case "DECIMAL":
        DecimalTypeInfo size = (DecimalTypeInfo) type;
        return value -> HiveDecimal.enforcePrecisionScale(HiveDecimal.create(number(value)), size.precision(), size.scale());
      case "BINARY":
        return value -> value instanceof byte[] ? value : null;
      case "DATE":
        return time(type, DateTimeFormatter.ISO_LOCAL_DATE);
      case "TIMESTAMP":
        return time(type, SQL_TIME);
      default:
        throw new SerDeException("No column may be of the type " + type);
    }
  }

  static BigDecimal number(Object value) {
    BigDecimal number = new BigDecimal(value.toString().trim());
    if (Math.abs((long) number.scale()) > MOST_DIGITS) {
      throw new ArithmeticException("too many digits");
    }
    return number;
  }

  private static BigInteger integer(Object value) {
    return number(value).toBigInteger();
  }

  private static Boolean truth(Object value) {
    switch (value.toString().toLowerCase(Locale.ROOT)) {
      case "true":
      case "1":
      case "1.0":
        return true;
      case "false":
      case "0":
      case "0.0":
        return false;
      default:
        return null;
    }
  }

  /** Hive 2 wants the classes of java.sql, and later releases their own. All of them have valueOf. */
  private static UnaryOperator<Object> time(PrimitiveTypeInfo type, DateTimeFormatter form) throws SerDeException {
    Method valueOf;
    try {
      valueOf = type.getPrimitiveJavaClass().getMethod("valueOf", String.class);
    } catch (NoSuchMethodException cause) {
      throw new SerDeException(cause);
    }
    return value -> {
      try {
        return valueOf.invoke(null, form.format(inUtc(value)));
      } catch (ReflectiveOperationException cause) {
        throw new DateTimeException("Hive takes no such time", cause);
      }
    };
  }

  private static LocalDateTime inUtc(Object value) {
    if (value instanceof java.util.Date && !value.getClass().getName().startsWith("java.sql.")) {
      value = ((java.util.Date) value).toInstant();
    }
    TemporalAccessor time =
        value instanceof TemporalAccessor ? (TemporalAccessor) value : ISO_TIME.parse(value.toString().replace(' ', 'T'));
    if (time.isSupported(ChronoField.INSTANT_SECONDS)) {
      return LocalDateTime.ofInstant(Instant.from(time), ZoneOffset.UTC);
    }
    LocalTime clock = time.query(TemporalQueries.localTime());
    return LocalDate.from(time).atTime(clock == null ? LocalTime.MIDNIGHT : clock);
  }
}
