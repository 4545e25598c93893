package {{package}};

import java.util.EnumMap;
import java.util.Map;

/** The fields of one record. It starts empty for each. */
public final class Row {
  private final Map<Field, Object> values = new EnumMap<>(Field.class);

  /** README.md lists the classes that each type of column takes. */
  public void set(Field field, Object value) {
    values.put(field, value);
  }

  Object get(Field field) {
    return values.get(field);
  }

  void clear() {
    values.clear();
  }
}
