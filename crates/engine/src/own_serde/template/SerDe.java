package {{package}};

import org.apache.hadoop.hive.serde2.SerDeException;

public final class {{class}} extends ReadOnlySerDe<{{record}}> {
  public {{class}}() {
    super({{record}}.class);
  }

  /**
   * Sets the fields of one record, for example with {@code row.set(Field.{{example}}, value)}.
   *
   * <p>A field that is not set is NULL. An exception fails the query.
   */
  @Override
  protected void mapRecordIntoRow({{record}} record, Row row) throws Exception {
    throw new SerDeException("{{class}}.mapRecordIntoRow has not been written yet");
  }
}
