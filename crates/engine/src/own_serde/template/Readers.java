package {{package}};

import java.lang.reflect.Array;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Makes, once for each table, the functions that turn a field's value into a column's. */
final class Readers {
  private final Properties table;

  Readers(Properties table) {
    this.table = table;
  }

  UnaryOperator<Object> column(String name, TypeInfo type) throws SerDeException {
    return inside(table.getProperty("inside." + name, ""), reader(name, type));
  }

  /** The name is that of a column, or of a struct's field after those that hold it. */
  private UnaryOperator<Object> reader(String name, TypeInfo type) throws SerDeException {
    switch (type.getCategory()) {
      case PRIMITIVE:
        return scalar(Transforms.of(name, table), Casts.to((PrimitiveTypeInfo) type));
      case LIST:
        UnaryOperator<Object> element = reader(name, ((ListTypeInfo) type).getListElementTypeInfo());
        return value -> each(value, element);
      case MAP:
        return map(name, (MapTypeInfo) type);
      case STRUCT:
        return struct(name, (StructTypeInfo) type);
      default:
        throw new SerDeException("The column " + name + " is a union. Make it a struct");
    }
  }

  private static UnaryOperator<Object> scalar(UnaryOperator<Object> transform, UnaryOperator<Object> cast) {
    return value -> {
      try {
        Object transformed = value == null ? null : transform.apply(value);
        return transformed == null ? null : cast.apply(transformed);
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException doesNotFit) {
        return null;
      }
    };
  }

  private UnaryOperator<Object> map(String name, MapTypeInfo type) throws SerDeException {
    UnaryOperator<Object> keys = scalar(key -> key, Casts.to((PrimitiveTypeInfo) type.getMapKeyTypeInfo()));
    UnaryOperator<Object> values = reader(name, type.getMapValueTypeInfo());
    return value -> {
      if (!(value instanceof Map)) {
        return null;
      }
      Map<Object, Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) value).forEach((key, item) -> entries.put(keys.apply(key), values.apply(item)));
      return entries;
    };
  }

  private UnaryOperator<Object> struct(String name, StructTypeInfo type) throws SerDeException {
    List<UnaryOperator<Object>> members = new ArrayList<>();
    // The type's own list of names is of another class in Hive 4, where a call to it would not link.
    StructObjectInspector inspector =
        (StructObjectInspector) TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(type);
    for (StructField field : inspector.getAllStructFieldRefs()) {
      String member = field.getFieldName();
      String path = name + "." + member;
      String pointer = table.getProperty("inside." + path, "/" + member);
      members.add(inside(pointer, reader(path, type.getStructFieldTypeInfo(member))));
    }
    return value -> {
      if (!(value instanceof Map)) {
        return null;
      }
      List<Object> cells = new ArrayList<>(members.size());
      members.forEach(member -> cells.add(member.apply(value)));
      return cells;
    };
  }

  private static UnaryOperator<Object> inside(String pointer, UnaryOperator<Object> reader) {
    List<String> keys = new ArrayList<>();
    for (String step : pointer.split("/", -1)) {
      keys.add(step.replace("~1", "/").replace("~0", "~"));
    }
    keys.remove(0);
    return value -> {
      for (String key : keys) {
        value = member(value, key);
      }
      return reader.apply(value);
    };
  }

  /** From a list of maps, it is a list. */
  private static Object member(Object value, String key) {
    return value instanceof Map ? ((Map<?, ?>) value).get(key) : each(value, item -> member(item, key));
  }

  /** Null for a value that is no collection or array. */
  private static List<Object> each(Object value, UnaryOperator<Object> reader) {
    List<Object> items = new ArrayList<>();
    if (value instanceof Iterable) {
      ((Iterable<?>) value).forEach(item -> items.add(reader.apply(item)));
    } else if (value != null && value.getClass().isArray()) {
      for (int index = 0; index < Array.getLength(value); index++) {
        items.add(reader.apply(Array.get(value, index)));
      }
    } else {
      return null;
    }
    return items;
  }
}
