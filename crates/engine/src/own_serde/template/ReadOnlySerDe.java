package {{package}};

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.SerDeStats;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Writable;

/** Fills a table's columns from the fields that a subclass finds in each record. */
public abstract class ReadOnlySerDe<R extends Writable> extends AbstractSerDe {
  private final Class<R> recordClass;
  private final Row row = new Row();
  private final List<Field> fields = new ArrayList<>();
  private final List<UnaryOperator<Object>> readers = new ArrayList<>();
  private ObjectInspector inspector;

  protected ReadOnlySerDe(Class<R> recordClass) {
    this.recordClass = recordClass;
  }

  protected abstract void mapRecordIntoRow(R record, Row row) throws Exception;

  @Override
  public void initialize(Configuration configuration, Properties table, Properties partition)
      throws SerDeException {
    initialize(configuration, table);
  }

  // Hive 4 has no such method to override.
  @SuppressWarnings("deprecation")
  public void initialize(Configuration configuration, Properties table) throws SerDeException {
    List<String> names = Arrays.asList(table.getProperty("columns").split(","));
    List<TypeInfo> types = TypeInfoUtils.getTypeInfosFromTypeString(table.getProperty("columns.types"));
    fields.clear();
    readers.clear();
    for (int index = 0; index < names.size(); index++) {
      fields.add(fieldOf(names.get(index), table));
      readers.add(new Readers(table).column(names.get(index), types.get(index)));
    }
    TypeInfo rowType = TypeInfoFactory.getStructTypeInfo(names, types);
    inspector = TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(rowType);
  }

  /** Hive has properties such as name, so one that names no field is taken for no mapping. */
  private static Field fieldOf(String column, Properties table) throws SerDeException {
    String mapped = table.getProperty("column." + column, table.getProperty(column));
    Field field = Field.named(mapped) != null ? Field.named(mapped) : Field.named(column);
    if (field == null) {
      throw new SerDeException("The column " + column + " reads no field. Map it with '" + column + "' = 'FIELD'");
    }
    return field;
  }

  @Override
  public Object deserialize(Writable record) throws SerDeException {
    if (!recordClass.isInstance(record)) {
      throw new SerDeException("The files hold " + record.getClass().getName() + ", not " + recordClass.getName());
    }
    row.clear();
    try {
      mapRecordIntoRow(recordClass.cast(record), row);
    } catch (Exception cause) {
      throw new SerDeException(cause);
    }
    List<Object> cells = new ArrayList<>(fields.size());
    for (int index = 0; index < fields.size(); index++) {
      cells.add(readers.get(index).apply(row.get(fields.get(index))));
    }
    return cells;
  }

  @Override
  public ObjectInspector getObjectInspector() {
    return inspector;
  }

  @Override
  public Class<? extends Writable> getSerializedClass() {
    return recordClass;
  }

  @Override
  public Writable serialize(Object row, ObjectInspector inspector) throws SerDeException {
    throw new SerDeException(getClass().getName() + " is read-only");
  }

  @Override
  public SerDeStats getSerDeStats() {
    return null;
  }
}
