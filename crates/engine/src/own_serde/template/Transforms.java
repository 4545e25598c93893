package {{package}};

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.serde2.SerDeException;

/** What a column's transform property does to a value before it is cast. None is given a null. */
final class Transforms {
  /** The first second of 1583, before which calendars differ, and the last of 9999. */
  private static final long FIRST_SECOND = -12_212_553_600L;
  private static final long LAST_SECOND = 253_402_300_799L;

  private Transforms() {}

  static UnaryOperator<Object> of(String column, Properties table) throws SerDeException {
    String transform = table.getProperty("transform." + column, "");
    if (transform.startsWith("pattern ")) {
      return pattern(transform.substring("pattern ".length()));
    }
    switch (transform) {
      case "":
        return value -> value;
      case "labels":
        return labels(column, table);
      case "epoch seconds":
        return epoch(0);
      case "epoch millis":
        return epoch(3);
      case "epoch micros":
        return epoch(6);
      case "number point":
        return value -> value.toString().replace(",", "").replace(" ", "");
      case "number comma":
        return value -> value.toString().replace(".", "").replace(" ", "").replace(',', '.');
      default:
        throw new SerDeException("The column " + column + " has an unknown transform: " + transform);
    }
  }

  /** A number matches a code of the same value, however either is written. */
  private static UnaryOperator<Object> labels(String column, Properties table) {
    String prefix = "label." + column + ".";
    String fallback = table.getProperty("fallback." + column);
    Map<String, String> byText = new HashMap<>();
    Map<BigDecimal, String> byNumber = new TreeMap<>();
    for (String key : table.stringPropertyNames()) {
      if (key.startsWith(prefix)) {
        String code = key.substring(prefix.length());
        byText.put(code, table.getProperty(key));
        if (code.matches("-?[0-9]+([.][0-9]+)?")) {
          byNumber.put(new BigDecimal(code), table.getProperty(key));
        }
      }
    }
    return value -> {
      boolean isFinite = value instanceof Number && Double.isFinite(((Number) value).doubleValue());
      String label = isFinite ? byNumber.get(Casts.number(value)) : byText.get(value.toString());
      return label != null ? label : fallback;
    };
  }

  private static UnaryOperator<Object> epoch(int fractionDigits) {
    return value -> {
      BigDecimal time = Casts.number(value).movePointLeft(fractionDigits).setScale(9, RoundingMode.HALF_UP);
      long seconds = time.toBigInteger().longValueExact();
      long nanos = time.remainder(BigDecimal.ONE).movePointRight(9).longValue();
      return FIRST_SECOND <= seconds && seconds <= LAST_SECOND ? Instant.ofEpochSecond(seconds, nanos) : null;
    };
  }

  private static UnaryOperator<Object> pattern(String pattern) {
    DateTimeFormatter form =
        DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    return value -> form.parse(value.toString());
  }
}
